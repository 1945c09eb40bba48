from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablecam.play.changes import MismatchError, apply_changes, changes_between, reversed_changes

keys = st.sampled_from(["a", "b", "at", "before"])
values = st.recursive(
    st.none() | st.integers(0, 3) | keys,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=12,
)
documents = st.dictionaries(keys, values)


@given(documents, documents)
def test_changes_run_forwards_and_backwards(before, after):
    changes, document = changes_between(before, after), deepcopy(before)
    apply_changes(document, changes)
    assert document == after
    apply_changes(document, reversed_changes(changes))
    assert document == before


def test_a_longer_list_stores_only_what_was_added():
    ledger = list(range(1000))
    assert changes_between({"ledger": ledger}, {"ledger": [*ledger, 7]}) == [
        {"path": ["ledger"], "at": 1000, "before": [], "after": [7]}
    ]


@pytest.mark.parametrize("document", [{"hp": 2}, {}, {"hp": {"left": 3}}])
def test_a_change_from_another_history_is_refused(document):
    with pytest.raises(MismatchError):
        apply_changes(document, changes_between({"hp": 3}, {"hp": 1}))
