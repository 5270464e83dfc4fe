import pytest
from shed import JAMMED, play, texts


def records(team, kind):
    return {record.text: (record.support, record.against) for record in team.records("a") if record.kind == kind}


def test_one_episode_yields_every_kind_of_record(team):
    play(team, 0, f"bin {JAMMED}", jam=True).finish(True)
    found = {record.text for record in team.records("a")}
    assert found >= {
        'For "prepare a <A> for sale": take <A>; wash <A>; oil <A>; press <A>; ship <A>',
        "wash <A> needs take <A> first",
        "press <A> fails after wash <A>",
        "When press <A> fails, oil <A> and try again",
        "open box shows mug",
        "In one scene, open box 1 shows mug",
        '"prepare a mug for sale" was won by: take mug 1; wash mug 1; oil mug 1; press mug 1; ship mug 1',
        "press mug 1 failed, and oil mug 1 worked next",
    }


def test_an_episode_votes_once_and_a_contradiction_wins(team):
    play(team, 0, "open take wash press press press", jam=True).finish(False)
    assert records(team, "failure")["press <A> fails"] == (1, 0)
    play(team, 0, JAMMED, jam=True).finish(True)
    assert records(team, "failure")["press <A> fails"] == (1, 1)


def test_a_lost_episode_still_says_where_things_are_and_are_not(team):
    play(team, 0, "open").finish(False)
    play(team, 0, "open", empty=True).finish(False)
    assert records(team, "actionable")["open box shows mug"] == (1, 1)


@pytest.mark.parametrize(
    ("actions", "error"),
    [(["eat apple 1"], False), (None, True), (None, False)],
    ids=["unlisted", "flagged", "ignored"],
)
def test_a_failure_is_noticed_however_it_shows(team, actions, error):
    episode = team.agent("a").episode("eat an apple", "You see apple 1, rock 1.", actions=actions)
    episode.step("eat rock 1", "Nothing happens.", actions=actions, error=error)
    episode.step("eat apple 1", "You eat apple 1.", actions=actions)
    episode.finish(True)
    assert "eat rock fails" in records(team, "failure")
    assert texts(team.records("a"), "workflow") == ['For "eat an <A>": eat <A>']


def test_a_goal_that_is_met_by_finding_something_becomes_a_search(team):
    for number in (0, 1, 2):
        play(team, number, "bin open", goal=f"locate a {['mug', 'pen', 'cup'][number]}").finish(True)
    assert texts(team.records(), "workflow") == ['For "locate a <A>": find <A>']
    assert play(team, 0, goal="locate a mug", agent="new").advise().action == "open box 1"
