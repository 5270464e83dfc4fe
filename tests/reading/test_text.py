from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memco
from memco.reading.forms import Rule
from memco.reading.text import TextReader


def read(goal, observation, actions, *, listed=True):
    """The goal and the commands as the reader sees them, having studied this one episode."""
    opening = memco.Opening(goal, observation, tuple(actions) if listed else None)
    events = tuple(memco.Step(action, "") for action in actions)
    episode = memco.StoredEpisode(id="e", agent="a", at=datetime.now(UTC), success=True, opening=opening, events=events)
    reader = TextReader()
    grammar = reader.grammar()
    for rule in reader.study(episode):
        grammar.learn(rule, 1)
    reading = grammar.read(opening)
    reading.percept(observation, opening.actions, None)
    return reading.goals()[0], [reading.act(action) for action in actions]


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize(
    ("mug", "shelf", "kinds"),
    [
        ("mug 2", "shelf 10", ["mug", "shelf"]),
        ("mug", "shelf", ["mug", "shelf"]),
        ("mug_2", "shelf#10", ["mug", "shelf"]),
        ("mug2", "Shelf-A7", ["mug", "shelf"]),
        ("red mug", "tall shelf", ["mug", "shelf"]),
        ("mug alpha", "shelf beta", ["mug", "shelf"]),
        ("old tin mug", "low book shelf 3", ["tin mug", "low book shelf"]),
    ],
)
def test_finds_names_however_they_are_built(mug, shelf, kinds, listed):
    goal, acts = read(
        "Put a mug on the shelf.",
        f"You see a {shelf}. On it is a {mug}.",
        [f"go to {shelf}", f"take {mug} from {shelf}"],
        listed=listed,
    )
    assert [act.template for act in acts] == ["go to {0}", "take {0} from {1}"]
    assert [(arg.name, arg.kind) for arg in acts[1].args] == list(zip([mug, shelf], kinds, strict=True))
    assert goal.template == "put a {0} on the {1}"
    assert all(arg.fills(role) for arg, role in zip(acts[1].args, goal.args, strict=True))


@pytest.mark.parametrize(
    ("action", "template"),
    [
        ("turn lamp on", "turn {0} on"),
        ("load(crate, van)", "load({0}, {1})"),
        ("send crate -> van", "send {0} -> {1}"),
        ("put the crate in/on the van", "put the {0} in/on the {1}"),
        ("give van crate", "give {0} {1}"),
        ("crate aufheben", "{0} aufheben"),
        ("print {crate}", "print {{{0}}}"),
    ],
)
def test_finds_templates_whatever_the_syntax(action, template):
    seen = ["touch lamp", "touch crate", "touch van"]
    assert read("", "Here: lamp, crate, van. Go on.", [*seen, action])[1][-1].template == template


def test_listed_commands_are_compared_when_nothing_mentions_their_names():
    _, acts = read("", "", ["go north", "go south", "take mug 1 from box 2", "take pen 3 from bin 1", "look"])
    assert [act.template for act in acts] == ["go {0}", "go {0}", "take {0} from {1}", "take {0} from {1}", "look"]


def test_a_plural_names_its_kind_and_a_longer_word_does_not():
    goal, _ = read("put two pens by the pencil", "A pen 1 and a pencil 1.", ["take pen 1", "take pencil 1"])
    assert [role.kind for role in goal.args] == ["pen", "pencil"]
    assert read("find a pencil", "A pen 1.", ["take pen 1"])[0].template == "find a pencil"


text = st.text(st.sampled_from(list("ab1 {}.,-_\n(É开🔑")), max_size=14) | st.text(max_size=8)


@given(st.lists(st.tuples(text, text, st.none() | st.lists(text, max_size=4)), min_size=1, max_size=5), text)
def test_any_text_can_be_learned_and_advised_on(steps, goal):
    with memco.open(":memory:") as team:
        for agent in "aab":
            actions = steps[-1][2]
            episode = team.agent(agent).episode(goal, steps[-1][1], actions=actions)
            for action, observation, listed in steps:
                advised = episode.advise().action
                assert advised is None or actions is None or advised in actions
                episode.step(action, observation, actions=listed)
                actions = actions if listed is None else listed
            episode.finish(True)
        assert all(record.support for record in team.records() + team.records("a"))


def test_a_rare_misreading_does_not_beat_the_usual_template():
    grammar = TextReader().grammar()
    for template, episodes in {"walk to {0}": 90, "walk {0} long hall": 1}.items():
        grammar.learn(Rule("command", template), episodes)
    percept = grammar.read(memco.Opening("leave")).percept("", ["walk to hall", "walk to long hall"], None)
    assert {act.template for act in percept.offers} == {"walk to {0}"}
