from itertools import count

import pytest
from bench.baselines.scripted import KETTLE, TAX, Model, episode, filled, kit

from memco.bench.baselines.g_memory import GMemory, first_neighbour_clusters
from memco.bench.baselines.insights import Insight, Insights
from memco.bench.baselines.replies import Command

STEPS, REASON, REVISE, MERGE, RATE = "List the key", "main reason", "Compare the", "Merge the", "How much"


def test_a_success_loses_its_rejected_steps_and_a_failure_gets_a_reason():
    model = Model({STEPS: "1. Fill it.", REASON: "No water."})
    steps = (("juggle", "No.", False), ("fill", "Full.", True))
    store = filled(GMemory(kit(model)), [episode(won=won)._replace(steps=steps) for won in (True, False)])
    won, lost = (task.entry for task in store.tasks)
    assert "1. Fill it." in won and "juggle" not in won
    assert "No water." in lost and "juggle" in lost
    assert (len(model.asked(STEPS)), len(model.asked(REASON))) == (2, 1)


def test_only_similar_tasks_are_linked_and_to_ten_at_most():
    store = filled(GMemory(kit()), [episode(TAX), *[episode()] * 12])
    assert store.tasks[0].links == set()
    assert store.tasks[1].links == set(range(2, 13))
    assert store.tasks[12].links == set(range(1, 11))


def test_every_fifth_episode_brings_five_comparisons_of_four_edits_at_most():
    fresh = count()
    model = Model({REVISE: lambda _: "\n".join(f"ADD: Rule number {next(fresh)}." for _ in range(6))})
    store = filled(GMemory(kit(model)), [episode()] * 4)
    assert not model.asked(REVISE)
    store.write(episode(won=False))
    assert [(each.count("Outcome: success"), each.count("Outcome: failure")) for each in model.asked(REVISE)] == [
        (3, 1)
    ] * 5
    assert [(each.score, each.support) for each in store.insights.held] == [(2, {0, 1, 2, 4})] * 20


@pytest.mark.parametrize(
    ("verb", "held", "score"), [("agree", 1, 6), ("edit", 1, 6), ("add", 1, 6), ("remove", 9, 4), ("remove", 10, 2)]
)
def test_an_edit_moves_the_score_once(verb, held, score):
    insights = Insights()
    insights.held = [Insight(f"rule {n}", 5) for n in range(held)]
    insights.revise([Command(verb, "Rule 0", 0)] * 2, insights.held, {3})
    first = insights.held[0]
    assert (first.score, len(insights.held)) == (score, held)
    assert first.text == ("Rule 0" if verb == "edit" else "rule 0")
    assert (first.against if verb == "remove" else first.support) == {3}


def test_the_three_best_supported_insights_are_shown_and_credited():
    store = filled(GMemory(kit()), [episode(), episode()])
    store.insights.held = [
        Insight("unsupported", 9, {99}),
        Insight("weak", 1, {0}),
        Insight("strong", 1, {0, 1}),
        Insight("proven", 2, {1}),
    ]
    assert store.read(KETTLE)[1:] == ["Insight: strong", "Insight: proven", "Insight: weak"]
    store.write(episode())
    assert [each.score for each in store.insights.held] == [9, 2, 2, 3]
    store.write(episode(won=False))
    assert [(each.text, each.score) for each in store.insights.held] == [("unsupported", 9), ("proven", 1)]


@pytest.mark.parametrize(
    ("reply", "left"), [("RULE: Both.", ["Both."]), ("Here:\n1. Both.", ["Both."]), ("Hmm.", ["One.", "Two."])]
)
def test_the_twentieth_episode_merges_insights(reply, left):
    model = Model({REVISE: "ADD: One.\nADD: Two.", MERGE: reply})
    store = filled(GMemory(kit(model)), [episode()] * 19)
    assert not model.asked(MERGE)
    store.write(episode())
    assert [each.text for each in store.insights.held] == left


def test_like_goals_cluster():
    assert first_neighbour_clusters([KETTLE, TAX, "boil some water", "file my taxes", KETTLE]) == [0, 1, 0, 1, 0]


@pytest.mark.parametrize(("rating", "shown"), [("On a scale of 1 to 10: 8/10", "second"), ("999", "first")])
def test_the_better_rated_of_two_successes_is_shown(rating, shown):
    model = Model({RATE: lambda prompt: rating if "second" in prompt else "3"})
    episodes = [episode(TAX), episode(won=False), episode(mark="first"), episode(mark="second")]
    [entry] = filled(GMemory(kit(model)), episodes).read(KETTLE)
    assert shown in entry
    assert len(model.asked(RATE)) == 2
