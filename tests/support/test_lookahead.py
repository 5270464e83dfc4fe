"""Worlds of facts: what actions need and change is learned from play, and plans are made from that."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memco
from memco.reading import FactsReader


class Ferry:
    """A boat takes one car at a time, and sails only once its engine is started. Facts are written `at(a, b)`."""

    def __init__(self, seed, cars=2, tag=""):
        rng, self.banks = random.Random(seed), [f"{name}{tag}" for name in ("east", "isle", "west")]
        self.cars = [f"car{tag}{number}" for number in range(cars)]
        self.facts = {("bank", bank) for bank in self.banks} | {("boat", self.banks[0]), ("empty",)}
        trips = {car: rng.sample(self.banks, 2) for car in self.cars}
        self.facts |= {("at", car, start) for car, (start, _) in trips.items()}
        self.wanted = {("at", car, end) for car, (_, end) in trips.items()}

    def rules(self):
        yield ("start",), set(), {("running",)}
        for bank in self.banks:
            boat = ("boat", bank)
            yield from ((("sail", bank, to), {boat, ("running",)}, {("boat", to), ("running",)}) for to in self.banks)
            for car in self.cars:
                yield ("board", car, bank), {boat, ("at", car, bank), ("empty",)}, {boat, ("aboard", car)}
                yield ("land", car, bank), {boat, ("aboard", car)}, {boat, ("at", car, bank), ("empty",)}

    def actions(self):
        return {written([act]): (before, after) for act, before, after in self.rules() if before <= self.facts}

    def step(self, action):
        before, after = self.actions().get(action, (set(), set()))
        self.facts = self.facts - before | after


def written(facts):
    return " ".join(f"{head}({', '.join(names)})" for head, *names in sorted(facts))


def play(team, ferry, choose, steps, *, agent="a", goal=None):
    goal = written(ferry.wanted) if goal is None else goal
    episode = team.agent(agent, reader=FactsReader()).episode(goal, written(ferry.facts), actions=ferry.actions())
    for _ in range(steps):
        if ferry.wanted <= ferry.facts or (action := choose(episode)) is None:
            break
        ferry.step(action)
        episode.step(action, written(ferry.facts), actions=ferry.actions())
    return episode


def wander(team, episodes=6):
    for seed in range(episodes):
        ferry, rng = Ferry(seed), random.Random(seed)
        play(team, ferry, lambda _, f=ferry, rng=rng: rng.choice(list(f.actions())), 40).finish(None)


def advised(episode):
    return episode.advise().action


@pytest.fixture(scope="module")
def learned():
    with memco.open(":memory:") as team:
        wander(team)
        yield team


def test_learns_what_actions_need_and_change_and_shares_no_name(learned):
    texts = {record.text for record in learned.records() if not record.against}
    assert {each for each in texts if each.startswith("(board") and not each.endswith("first")} == {
        "(board <A> <B>) needs (at <A> <B>)",
        "(board <A> <B>) needs (bank <B>)",
        "(board <A> <B>) needs (boat <B>)",
        "(board <A> <B>) needs (empty)",
        "(board <A> <B>) makes (aboard <A>)",
        "(board <A> <B>) ends (at <A> <B>)",
        "(board <A> <B>) ends (empty)",
    }
    shared = " ".join(record.text for record in [*learned.records(), *learned.candidates()])
    assert not any(name in shared for name in ("east", "isle", "west", "car0"))


@given(seed=st.integers(100, 999), cars=st.integers(1, 6), agent=st.sampled_from(["a", "new"]))
def test_solves_larger_problems_with_other_names_and_is_sure(learned, seed, cars, agent):
    ferry, sure = Ferry(seed, cars, tag="x"), []
    play(learned, ferry, lambda each: sure.append(each.advise().sure) or advised(each), 4 * cars + 1, agent=agent)
    assert ferry.wanted <= ferry.facts
    assert all(sure)


@given(seed=st.integers(100, 999))
def test_plans_again_when_the_agent_goes_its_own_way(learned, seed):
    ferry, rng = Ferry(seed, 3), random.Random(seed)
    strays = [rng.random() < 0.5 for _ in range(10)]
    play(learned, ferry, lambda e: rng.choice(list(ferry.actions())) if strays and strays.pop() else advised(e), 25)
    assert ferry.wanted <= ferry.facts


def test_is_not_sure_once_a_step_has_gone_otherwise_than_foreseen(learned):
    ferry = Ferry(100)
    episode = play(learned, ferry, advised, 0)
    assert episode.advise().sure
    episode.step(advised(episode), written(ferry.facts), actions=ferry.actions())
    assert not episode.advise().sure


@pytest.mark.parametrize(
    "goal", ["", "water the plants", "sunk(car0)", "not at(car0, isle)", "(or (at car0 isle) (at car0 west))"]
)
def test_is_silent_on_a_goal_that_it_cannot_read_or_reach(learned, goal):
    assert play(learned, Ferry(100), advised, 0, goal=goal).advise() == memco.Advice()


def test_reads_both_notations_alike(learned):
    ferry = Ferry(100)
    goal = f"(AND {' '.join('(' + ' '.join(fact) + ')' for fact in ferry.wanted)})"
    assert advised(play(learned, ferry, advised, 0, goal=goal)) == advised(play(learned, ferry, advised, 0)) is not None


def test_is_not_sure_of_a_plan_that_only_gets_near(learned):
    advice = play(learned, Ferry(100, 8), advised, 0, goal="at(car0, east) at(car0, west) at(car0, isle)").advise()
    assert advice.action
    assert advice.confidence < 0.5


@pytest.mark.parametrize("effort", [0, 100])
def test_an_empty_memory_and_too_little_effort_give_nothing(team, path, effort):
    assert play(team, Ferry(100), advised, 0).advise() == memco.Advice()
    wander(team)
    with memco.open(path, frozen=True, settings=memco.Settings(lookahead=effort)) as frozen:
        assert play(frozen, Ferry(100), advised, 0).advise() == memco.Advice()


def test_forgetting_an_agent_takes_its_account_of_the_world_away(team):
    wander(team)
    effect = next(record for record in team.records() if "makes (aboard" in record.text)
    assert len(team.explain(effect.key).supporting) == effect.support
    team.forget(agent="a")
    assert play(team, Ferry(100), advised, 0, agent="new").advise() == memco.Advice()
