import pytest
from hypothesis import given
from hypothesis import strategies as st
from shed import PLAIN, Shed, play, teach

import memco


def confidence(team, script="open take", **options):
    return play(team, 0, script, **options).advise().confidence


def test_it_takes_four_wins_and_no_loss_to_be_sure(team):
    sure = []
    for _ in range(5):
        play(team, 0, PLAIN).finish(True)
        sure.append(play(team, 0).advise().sure)
    assert sure == [False, False, False, True, True]


@given(wins=st.integers(3, 10), losses=st.integers(1, 3))
def test_a_workflow_that_has_lost_is_as_good_as_its_record(wins, losses):
    with memco.open(":memory:") as team:
        teach(team, episodes=wins)
        teach(team, episodes=losses, success=False)
        advice = play(team, 0, "open take").advise()
    assert advice.confidence == pytest.approx((wins + 1) / (wins + losses + 2))
    assert not advice.sure


def test_a_loss_on_a_step_counts_unless_the_steps_had_run_out(team):
    teach(team)
    before = confidence(team)
    teach(team, "wait wait wait wait open take wash", success=False, episodes=3)
    assert confidence(team) == before
    teach(team, "open take wash", success=False, episodes=3)
    assert not play(team, 0, "open take").advise().sure


def test_running_out_of_steps_is_no_excuse_for_losing_most_of_the_time(team):
    teach(team, episodes=5)
    teach(team, "wait wait wait wait open take wash", success=False, episodes=45)
    assert confidence(team) < 0.2


def test_an_agents_own_losses_outweigh_the_teams_wins(team):
    teach(team, episodes=60)
    teach(team, agent="b", success=False, episodes=4)
    assert play(team, 0, "open take", agent="new").advise().sure
    assert not play(team, 0, "open take", agent="b").advise().sure


@pytest.mark.parametrize("thing", ["unicorn", "mug and water the plants", "mug or pen", "box", "broken mug"])
def test_is_not_sure_of_a_goal_that_only_looks_familiar(team, thing):
    teach(team)
    advice = play(team, 0, goal=f"prepare a {thing} for sale").advise()
    assert advice.confidence < 0.5
    assert "must" not in advice.text


def test_an_unheard_of_reply_to_its_suggestion_leaves_it_unsure_for_the_episode(team):
    teach(team, episodes=4)
    shed, episode = Shed(0), play(team, 0)
    for verb in ("open", "take"):
        episode.step(*shed.step(verb), actions=shed.actions())
    assert episode.advise().sure
    episode.step("wash mug 1", "Sadly mug 1 is too big for the sink.")
    assert not episode.advise().sure
    episode.step(*shed.step("press"))
    assert not episode.advise().sure


def test_a_failure_that_it_did_not_suggest_is_not_held_against_it(team):
    teach(team)
    episode = play(team, 0, "open take")
    episode.step("eat mug 1", "You cannot.", error=True)
    assert episode.advise().sure


def test_confidence_falls_as_a_search_runs_out_of_places(team):
    teach(team, f"bin {PLAIN}", episodes=30)
    boxes = [f"open box {number}" for number in range(1, 41)]
    episode, seen = team.agent("a").episode("prepare a mug for sale", "You see boxes.", actions=boxes), []
    for _ in boxes:
        seen.append(episode.advise())
        episode.step(seen[-1].action, f"Inside {seen[-1].action.removeprefix('open ')} is nothing.")
    assert [each.confidence for each in seen] == sorted((each.confidence for each in seen), reverse=True)
    assert (seen[0].sure, seen[20].sure, seen[-1].sure) == (True, True, False)


def test_a_teammate_who_tosses_a_coin_costs_only_itself_and_newcomers_their_certainty(team):
    teach(team, episodes=20)
    for number in range(20):
        play(team, number, PLAIN, agent="b").finish(number % 2 == 0)
    sure = {name: play(team, 0, "open take", agent=name).advise().sure for name in ("a", "b", "new")}
    assert sure == {"a": True, "b": False, "new": False}


def test_losses_that_all_agents_share_are_held_against_the_workflow(team):
    for number in range(40):
        play(team, number, PLAIN, agent="ab"[number % 2]).finish(number % 5 > 0)
    assert not play(team, 0, "open take").advise().sure


def test_where_nothing_tells_which_thing_wins_each_has_its_share(team):
    levers, agent = [f"pull {colour} lever" for colour in ("red", "green", "blue")], team.agent("fitter")

    def begin():
        return agent.episode("Get the machine going.", "A hall.", actions=[*levers, "look"])

    for lever in [levers[0], *levers] * 10:
        (episode := begin()).step(lever, "It starts.", actions=[])
        episode.finish(True)
    advice = begin().advise()
    assert advice.action == levers[0] and advice.confidence == pytest.approx(0.5, abs=0.01)
