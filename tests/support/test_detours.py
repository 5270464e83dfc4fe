"""Advice for an agent that does not always take it."""

import pytest
from shed import PLAIN, play, teach

import memco
from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.teaching import watch


@pytest.fixture(scope="module")
def agent():
    with memco.open(":memory:") as team:
        for number in range(60):
            episode, won = watch(GeneratedRoom("bathroom", number % 4, number), team.agent("a"), 0, 30)
            episode.finish(won)
        yield team.agent("a")


def wins(agent, number, stray):
    """Follows advice, but for the steps at which `stray` gives an action."""
    game = GeneratedRoom("bathroom", 9, number).game(0)
    turn = game.reset()
    episode, strayed = agent.episode(game.goal, turn.observation, actions=turn.actions), 0
    for _ in range(50):
        advised = episode.advise().action
        other = advised and stray(advised, turn.actions, strayed, game.goal)
        if turn.won or not advised:
            break
        strayed += bool(other)
        turn = game.step(other or advised)
        episode.step(other or advised, turn.observation, actions=turn.actions)
    return turn.won, strayed


def test_leads_back_however_often_the_agent_walks_away_from_a_thing(agent):
    def walk_away(advised, actions, strayed, goal):
        return strayed < 4 and advised.startswith("take") and next(each for each in actions if each.startswith("go"))

    assert [wins(agent, number, walk_away) for number in range(6)] == [(True, 4)] * 6


def test_has_the_agent_put_down_what_it_should_not_have_taken(agent):
    def grab(advised, actions, strayed, goal):
        wrong = (each for each in actions if each.startswith("take") and each.split()[1] not in goal)
        return not strayed and next(wrong, None)

    played = [wins(agent, number, grab) for number in range(10)]
    assert all(won for won, _ in played)
    assert sum(strayed for _, strayed in played) >= 5


def test_has_the_agent_fetch_back_what_it_put_down_too_soon(agent):
    def drop(advised, actions, strayed, goal):
        wrong = (each for each in actions if each.startswith("move") and "sinkbasin" in each and "clean" in goal)
        return not strayed and advised.startswith("go") and next(wrong, None)

    played = [wins(agent, number, drop) for number in range(30)]
    assert [won for won, strayed in played if strayed].count(True) == sum(strayed for _, strayed in played) >= 2


def test_a_look_that_is_passed_over_twice_gives_way_to_another(team):
    teach(team, f"bin {PLAIN}")
    advised = [play(team, 0, "wait " * waits).advise().action for waits in (0, 1, 2, 4)]
    assert advised == ["open box 1", "open box 1", "open box 1", "open bin 1"]


def test_an_action_that_was_passed_over_is_given_again_by_itself(team):
    teach(team)
    text = play(team, 0, "open take wait").advise().text
    assert text == 'Important: you must wash mug 1 now. Reply only with "wash mug 1".'
