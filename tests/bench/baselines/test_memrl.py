import pytest
from bench.baselines.scripted import KETTLE, TAX, Model, episode, filled, kit

from memco.bench.baselines.memrl import MemRL


def test_successes_get_scripts_and_come_before_failures_with_reflections():
    model = Model({"succeeded": "1. Fill it.", "failed": "It was empty."})
    won, lost = filled(MemRL(kit(model)), [episode(won=False), episode()]).read(KETTLE)
    assert won.startswith("A success to follow: 1. Fill it.") and "> begin" in won
    assert lost.startswith("A failure to avoid: It was empty.")
    assert len(model.prompts) == 2


def test_near_tasks_share_a_bucket_and_far_ones_are_not_read():
    store = filled(MemRL(kit()), [episode(), episode(TAX), episode("boil water in a kettle")])
    assert [len(bucket) for bucket in store.buckets] == [2, 1]
    assert len(store.read(TAX)) == 1
    assert store.read("paint a portrait of the queen") == []


def test_what_would_have_been_shown_moves_towards_the_reward():
    store = filled(MemRL(kit()), [episode(TAX), episode(), episode(), episode(won=False)])
    values = [memory.value for bucket in store.buckets for memory in bucket]
    assert values == pytest.approx([0, 0.3 + 0.3 * (-1 - 0.3), -0.3, 0])


def test_value_decides_among_equally_similar_memories():
    store = filled(MemRL(kit()), [episode(mark=f"way{n}") for n in range(5)])
    for memory, value in zip(store.buckets[0], [-0.5, 0.2, 0, 0.9, 0.4], strict=True):
        memory.value = value
    assert [entry.split("> ")[1][:4] for entry in store.read(KETTLE)] == ["way3", "way4", "way1"]


def test_similarity_decides_among_equal_values():
    store = filled(MemRL(kit()), [episode("boil some soup"), episode()])
    store.buckets[0][0].value = 0
    assert [KETTLE in entry for entry in store.read(KETTLE)] == [True, False]
