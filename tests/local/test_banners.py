import pytest

from memco.local.banners import Banners


def stripped(replies):
    banners = Banners()
    return [banners.strip("look", reply) for reply in replies]


@pytest.mark.parametrize("banner", ["Step {}. ", "[Turn {}/30] ", "Score: 0, Moves: {}\n", "Schritt {}: "])
def test_a_count_of_steps_is_left_out(banner):
    assert stripped(f"{banner.format(count)}A hall." for count in range(1, 13)) == ["A hall."] * 12


def test_a_number_that_does_not_count_steps_stays():
    assert stripped(replies := ["Room 7. A hall.", "Room 8. A yard."]) == replies
    assert stripped(["Room 1. A hall.", *replies])[1:] == replies


@pytest.mark.parametrize(
    ("reply", "left"), [("> look\nA hall.", "A hall."), ("look", "look"), ("You look.\nA hall.", "You look.\nA hall.")]
)
def test_only_a_bare_echo_before_more_text_is_left_out(reply, left):
    assert stripped([reply]) == [left]
