import numpy as np
from bench.baselines.scripted import KETTLE, SMALLEST, TAX, Model, episode, filled, kit, lose
from msgspec.structs import replace

from memco.bench.baselines.controller import Controller
from memco.bench.baselines.memskill import STATE_WIDTH, MemSkill, spans
from memco.bench.baselines.rendering import transcript
from memco.bench.baselines.skills import FIRST_SKILLS, Case, Skill, redesign
from memco.bench.baselines.training import train
from memco.support.advice import count_tokens

EXECUTE, DESIGN = "Apply the skills", "Current skills"
LOST = [Case(episode(won=False), [], 0)]


def bank(replies, skills=FIRST_SKILLS):
    model = Model({EXECUTE: lambda _: replies[len(model.prompts) - 1]})
    return filled(MemSkill(model, lambda _: skills), [episode()] * len(replies)), model


def test_spans_fit_and_cover_the_episode():
    long = episode()._replace(steps=tuple((f"step {n}", "word " * (900 if n == 3 else 20), True) for n in range(40)))
    parts = list(spans(long))
    assert all(count_tokens(part) <= 512 and KETTLE in part for part in parts)
    assert [word for part in parts for word in part.split("\n", 2)[2].split()] == transcript(long).split()


def test_operations_act_on_the_memories_as_they_were_listed():
    store, _ = bank(
        [
            "INSERT: Tax is due.\nINSERT: Boil water in the kettle.",
            "DELETE 2\nUPDATE 2: Back again.\nUPDATE 1: Fill it first.\nDELETE 3\nINSERT: Fill it first.",
        ]
    )
    assert store.read(KETTLE) == ["Fill it first."]


def test_an_operation_needs_a_picked_skill():
    store, model = bank(["INSERT: Keep me.", "DELETE 1"], FIRST_SKILLS[:2])
    assert store.read(KETTLE) == ["Keep me."]
    assert not model.asked("DELETE")


def test_twenty_memories_are_fetched_and_read():
    store, model = bank(["\n".join(f"INSERT: Fact {n}." for n in range(25)), ""])
    assert model.prompts[1].count("Fact") == len(store.read(KETTLE)) == 20


def test_the_designer_makes_three_changes_at_most():
    reply = "REFINE 9: No.\nREFINE 2: Better.\nADD: Insert places.\nADD: Delete stale places.\nADD: One too many."
    skills = redesign(FIRST_SKILLS, LOST, lambda _: reply)
    assert skills[1] == Skill("update", "Better.")
    assert skills[4:] == (Skill("insert", "Insert places."), Skill("delete", "Delete stale places."))


def test_there_are_thirty_skills_at_most():
    assert len(redesign(FIRST_SKILLS[:1] * 29, LOST, lambda _: "ADD: One.\nADD: Two.")) == 30


def test_the_designer_sees_the_goals_lost_most_often():
    model = Model()
    redesign(FIRST_SKILLS, [Case(episode(goal, False), ["A hint."], 0) for goal in [*"abcde", TAX, TAX]], model)
    [prompt] = model.prompts
    assert prompt.startswith(f"Task: {TAX}")
    assert prompt.count("A hint.") == 4


def test_the_smallest_training_runs_ppo_and_the_designer(monkeypatch):
    advantages, improve = [], Controller.improve

    def watched(self, experience):
        advantages.extend(advantage for _, advantage in experience)
        improve(self, experience)

    monkeypatch.setattr(Controller, "improve", watched)
    model = Model({EXECUTE: "INSERT: A fact.", DESIGN: "ADD: Insert places.\nADD: Insert orders."})
    pick = train([episode(), episode(TAX)], kit(model), SMALLEST)
    assert advantages == [-0.25, -0.125]
    assert len(model.asked(DESIGN)) == 1
    assert {prompt.count("\n- ") for prompt in model.asked(EXECUTE)} == {3}
    assert len(pick(np.zeros(STATE_WIDTH))) == 5


def test_training_comes_to_favour_the_skill_that_wins_tasks():
    def practise(read, count):
        return [episode(won=bool(read(KETTLE)))] * count

    model = Model({EXECUTE: "INSERT: A fact."})
    pick = train([episode()], kit(model, practise), replace(SMALLEST, memskill_rounds=10, memskill_rollouts=4))
    model.prompts.clear()
    filled(MemSkill(model, lambda state: pick(state)[:1]), [episode()])
    assert model.asked(FIRST_SKILLS[0].instruction)


def test_each_rollout_plays_its_tasks():
    counts = []
    options = replace(SMALLEST, memskill_rounds=3, memskill_rollouts=2, memskill_tasks=5)
    train([episode()], kit(practise=lambda read, count: counts.append(count) or lose(read, count)), options)
    assert counts == [5] * 6
