import pytest
from shed import JAMMED, PLAIN, play, teach, texts

import memco
from memco.local.claims import Precondition, Repair, Votes, Workflow
from memco.local.patterns import ANY, Pattern, Slot
from memco.promotion.admission import objection

WORKFLOW = 'For "prepare a <A> for sale": take <A>; wash <A>; press <A>; ship <A>'


def test_votes_add_up_across_agents_and_a_record_leaves_when_its_bound_falls(team):
    def admitted():
        return [(each.support, each.against) for each in team.records() if each.kind == "workflow"]

    play(team, 0, PLAIN, agent="a").finish(True)
    assert admitted() == []
    play(team, 1, PLAIN, agent="b").finish(True)
    assert admitted() == [(2, 0)]
    play(team, 2, PLAIN, agent="c").finish(False)
    assert admitted() == []
    play(team, 3, PLAIN, agent="a").finish(True)
    assert admitted() == [(3, 1)]
    assert texts(team.records(), "workflow") == [WORKFLOW]


@pytest.mark.parametrize(
    ("text", "contrary"),
    [
        (WORKFLOW.replace("press", "oil <A>; press"), {"script": JAMMED, "jam": True, "success": False}),
        ("wash <A> needs take <A> first", {"script": "open wash press ship", "loose": True}),
        ("press <A> fails after wash <A>", {"script": PLAIN}),
        (
            "When press <A> fails, oil <A> and try again",
            {"script": "open take press oil press", "jam": True, "oil_works": False, "success": False},
        ),
        ("open box shows mug", {"script": "open bin", "empty": True, "success": False}),
    ],
)
def test_every_shareable_kind_can_be_contradicted_and_withdrawn(team, text, contrary):
    teach(team, JAMMED, jam=True, episodes=3)
    for _ in range(5):
        play(team, 0, JAMMED, jam=True).finish(True)
    assert text in [record.text for record in team.records()]
    teach(team, episodes=20, **contrary)
    assert text not in [record.text for record in team.records()]


def test_running_out_of_steps_does_not_contradict_a_workflow(team):
    teach(team, episodes=3)
    teach(team, "open take wash", success=False)
    assert [(each.support, each.against) for each in team.records() if each.kind == "workflow"] == [(3, 0)]


def test_an_unknown_outcome_votes_only_on_what_does_not_depend_on_it(team):
    teach(team, success=None)
    assert {record.kind for record in team.records("a")} == {"precondition", "actionable"}


def test_cases_and_reflections_stay_local(team):
    teach(team, JAMMED, jam=True)
    assert {"case", "reflection"} <= {record.kind for record in team.records("a")}
    assert not {"case", "reflection"} & {record.kind for record in team.records() + team.candidates()}


@pytest.mark.parametrize("settings", [{"admission": "ratio"}, {"min_bound": 0.25}, {"alpha": 0.2}])
def test_a_laxer_gate_admits_a_single_episode(path, settings):
    with memco.open(path, settings=memco.Settings(**settings)) as team:
        teach(team, episodes=1)
        assert len(texts(team.records(), "workflow")) == 1


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (Workflow("tidy up", (Pattern("use {0}", (ANY,)),)), "incomplete"),
        (Workflow("{0}", (Pattern("use {0}", (Slot(0),)),)), "too little"),
        (Repair("use {0}", Pattern("take {0}", (ANY,))), "incomplete"),
        (Precondition("use {0}", Pattern("use {0}", (Slot(0),))), "too little"),
    ],
)
def test_no_amount_of_support_admits_a_record_that_says_nothing(claim, cause):
    assert cause in objection(claim, Votes(100, 0), memco.Settings())
