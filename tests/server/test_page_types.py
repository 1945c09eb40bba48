from tablecam.server.page_types import DECLARATIONS_PATH, declarations


def test_the_pages_types_are_those_of_what_the_server_sends():
    is_current = DECLARATIONS_PATH.read_text(encoding="utf-8") == declarations()
    assert is_current, "Run `python -m tablecam.server.page_types`, and then `npm run check`."
