"""The styles suit the oldest supported phones, which no test browser is old enough to show."""

import re

import pytest

from tablecam.server.app import web_folder

STYLE_SHEETS = sorted(web_folder().rglob("*.css"))


@pytest.mark.parametrize("path", STYLE_SHEETS, ids=lambda path: path.name)
def test_newer_css_has_a_form_that_older_browsers_read(path):
    css = path.read_text("utf-8")

    outside_feature_queries = re.sub(r"@supports \(height: 100dvh\) \{.*?\n\}", "", css, flags=re.DOTALL)
    assert not re.findall(r"\d[dsl]vh", outside_feature_queries), "Chrome before 108 has only vh"
    assert not re.findall(r"@media[^{]*[<>]", css), "Safari before 16.4 needs min-width and max-width"
    prefixed, plain = (
        re.findall(rf"\s{name}: (\w+)", css) for name in ("-webkit-user-select", "user-select")
    )
    assert prefixed == plain, "Safari needs the prefix"
