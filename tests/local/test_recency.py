import random
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from recording import START, save
from shed import play, texts

import memco
from memco.local.claims import Dated
from memco.local.pages import GLOBAL
from memco.local.recency import WINDOW

OLD, NEW = "open take wash ship", "open take press ship"
BOTH = {"take <A>; wash <A>; ship <A>", "take <A>; press <A>; ship <A>"}


def history(*spells):
    """Each spell is a script, a count, its outcome and its agent. They follow one another in time."""
    with memco.open(":memory:") as team:
        for script, count, won, agent in spells:
            for number in range(count):
                play(team, number, script, agent=agent).finish(won)
        return [replace(each, id=str(n), at=START + timedelta(seconds=n)) for n, each in enumerate(team.episodes())]


def steps(team, agent=None):
    return sorted(text.partition(": ")[2] for text in texts(team.records(agent), "workflow"))


@pytest.fixture(scope="module")
def replaced():
    return history((OLD, 100, True, "a"), (NEW, 4, True, "a"))


@settings(max_examples=2)
@given(st.integers(0, 99))
def test_a_few_recent_wins_another_way_outweigh_a_long_past_in_any_order_of_arrival(replaced, seed):
    with memco.open(":memory:") as team:
        team.add_all(random.Random(seed).sample(replaced, len(replaced)))
        assert steps(team) == steps(team, "a") == ["take <A>; press <A>; ship <A>"]
        assert play(team, 0, "open take").advise().action == "press mug 1"


def test_explain_says_why_and_forgetting_the_change_brings_the_record_back(replaced, team):
    team.add_all(replaced)
    [stale] = [each for each in team.candidates() if each.kind == "workflow"]
    assert (stale.support, stale.against) == (0, 4)
    assert "stale: in the latest 4 episodes, since 2020-01-01T00:01:40" in team.explain(stale.key).reason
    for episode in replaced[-4:]:
        team.forget(episode=episode.id)
    assert steps(team) == ["take <A>; wash <A>; ship <A>"]


def test_the_same_wins_long_ago_change_nothing(team):
    team.add_all(history((NEW, 4, True, "a"), (OLD, 10, True, "a"), (NEW, 1, True, "a"), (OLD, 2, True, "a")))
    assert set(steps(team)) >= BOTH


def test_a_run_of_losses_puts_a_workflow_out_and_a_short_one_does_not(team):
    episodes = history((OLD, 100, True, "a"), (OLD, 9, False, "a"))
    team.add_all(episodes[:-1])
    assert steps(team) == ["take <A>; wash <A>; ship <A>"]
    team.add(episodes[-1])
    assert steps(team) == []
    assert play(team, 0, "open take").advise().action is None


def test_a_newcomer_who_wins_another_way_replaces_nothing(team):
    team.add_all(history((OLD, 20, True, "a"), (NEW, 20, True, "b")))
    assert set(steps(team)) >= BOTH


def test_a_teammate_who_tosses_a_coin_puts_nothing_out(team):
    rng = random.Random(0)
    team.add_all(history((OLD, 40, True, "a"), *[(OLD, 1, rng.random() < 0.5, "b") for _ in range(40)]))
    assert steps(team) == ["take <A>; wash <A>; ship <A>"]


def test_only_the_latest_episodes_are_loaded(replaced, path):
    with memco.open(save(path, replaced)) as team:
        memory = team._memory
        dated = [
            sum(isinstance(claim, Dated) for claim in page.votes)
            for page in memory.cache.load(memory.ledger.page_ids(GLOBAL))
        ]
        assert WINDOW <= max(dated) < len(replaced)
        assert steps(team) == ["take <A>; press <A>; ship <A>"]


def test_a_command_that_other_goals_have_shown_to_be_reworded_is_advised_in_its_new_wording(team):
    def deliver(goal, kind, verb):
        episode = team.agent("a").episode(goal, f"You see {kind} 1, bin 1.", actions=[f"take {kind} 1", "wait"])
        episode.step(f"take {kind} 1", f"You take {kind} 1.", actions=[last := f"{verb} {kind} 1 into bin 1", "wait"])
        return episode, last

    for goal, verb in [("toss a {} in a bin", "drop"), ("file a {} under a bin", "stow")]:
        for kind in ("mug", "pen", "cup"):
            episode, last = deliver(goal.format(kind), kind, verb)
            episode.step(last, "Done.", actions=["wait"])
            episode.finish(True)
    advice = deliver("toss a pen in a bin", "pen", "stow")[0].advise()
    assert (advice.action, advice.sure) == ("stow pen 1 into bin 1", False)
    assert deliver("toss a pen in a bin", "pen", "smash")[0].advise().action is None
