import pytest

from memco.reading.tools.wording import INNER_NAME, NAME, QUOTED, Wording


@pytest.mark.parametrize(
    ("text", "form", "spans"),
    [
        ("Edmund H. North wrote Apollo 13, in Rome.", NAME, ["Edmund H. North", "Apollo 13", "Rome"]),
        ("Luis Fonsi's name is Dan O'Bannon.", NAME, ["Luis Fonsi", "Dan O'Bannon"]),
        ("Ring Ann Lee. Then Bo.", INNER_NAME, ["Ann Lee", "Bo"]),
        ("Don't move 'Team lunch' or \u201cIt's on\u201d, it's late", QUOTED, ["Team lunch", "It's on"]),
        ("My ID is **1N99U6** (or IFOYYZ).", "A", ["1N99U6", "IFOYYZ"]),
        ("Pay $1,500.50, not 7!", "9", ["$1,500.50", "7"]),
        ("Write to <ann@x.org>, or bo@y.co.uk.", "@", ["ann@x.org", "bo@y.co.uk"]),
    ],
)
def test_spans_by_orthography(text, form, spans):
    assert Wording(text).spans[form] == spans


def test_names_codes_and_quotations_cue_nothing():
    assert list(Wording("Send Zelda the 'secret plan' via hx7").cues.values()) == ["Send", "the", "via"]
