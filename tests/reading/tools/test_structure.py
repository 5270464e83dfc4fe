import json

import pytest
from desks import FORMATS
from hypothesis import given
from hypothesis import strategies as st

from memco.reading.tools.structure import PROSE, UNREAD, parse

words = st.from_regex(r"[a-z]{1,4}_[a-z]{1,3}", fullmatch=True)
rows = st.recursive(
    st.dictionaries(words, words | st.booleans() | st.none(), min_size=2, max_size=3),
    lambda row: st.dictionaries(
        words, words | row | st.lists(row | words, min_size=1, max_size=3), min_size=2, max_size=3
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("show", FORMATS.values())
@given(tree=rows | st.lists(rows, min_size=1, max_size=3))
def test_every_notation_gives_the_same_tree(show, tree):
    assert parse(show(tree).strip()) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a:\r\n  - x\r\n  - y\r\nb: 'it''s'", {"a": ["x", "y"], "b": "it's"}),
        ("- - a\n  - b\n- - c", [["a", "b"], ["c"]]),
        ("at: 2024-05-19 10:00:00\ncc: []", {"at": "2024-05-19 10:00:00", "cc": []}),
        ("- body: 'Hi\n\n    id: 666\n\n    - x'\n  id: '7'", [{"body": UNREAD, "id": "7"}]),
        ("text: |\n  id: 666\nid: 7", {"text": UNREAD, "id": "7"}),
        ("{'on': datetime.date(2024, 5, 1), 'n': -3}", {"on": ["2024", "5", "1"], "n": "-3"}),
        (repr({"say": 'it\'s "x", [y]: z'}), {"say": 'it\'s "x", [y]: z'}),
        ('Found 1 order: [{"id": 7}]', [{"id": 7}]),
        ('```json\n{"id": 7}\n```', {"id": 7}),
        (json.dumps('{"id": 7}'), {"id": 7}),
        ("Error: it went wrong", PROSE),
        ("[note] this is prose", PROSE),
        (json.dumps({"cut": ["short", "x"]})[:-4], PROSE),
    ],
)
def test_results_as_libraries_write_them(text, tree):
    assert parse(text) == tree
