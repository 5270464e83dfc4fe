"""Shipped readers keep their contract, and each way of breaking it is named."""

import itertools
from collections import Counter

import pytest
from msgspec.structs import replace
from recording import START, mixed, refund, unlisted
from test_worlds import WORLDS, play

import memco
from memco import Opening, Step, StoredEpisode
from memco.reading import Atom, CallReader, Entity, FactsReader, Percept, Rule, ToolReader, literal, private
from memco.reading.forms import UNBOUND
from memco.reading.text import TextReader


def errand(number):
    thing, person = f"{['mug', 'pen'][number % 2]}_{number + 1}", ["Zelda", "Quentin", "Ottoline"][number % 3]
    actions = (f"take {thing}", f"give {thing} {person}", "wait" if number else "rest")
    steps = (*[Step(actions[2], "ok", actions)] * (number < 4), Step(actions[0], "ok", actions), Step(actions[1], "ok"))
    opening = Opening(f"bring {thing} {person}", "", actions)
    return StoredEpisode(id=f"e{number}", agent="a", at=START, success=True, opening=opening, events=steps)


ERRANDS = [errand(number) for number in range(6)]
ERRANDS += [replace(unlisted(episode), id=f"{episode.id} unlisted") for episode in ERRANDS[:2]]


class Sound:
    """Reads `verb thing_1 Person`. Subclasses break one thing each."""

    name = "errands"

    def __init__(self):
        self.verbs, self.goal = Counter(), ""

    def study(self, episode):
        return [Rule("verb", step.action.split()[0]) for step in episode.steps]

    def grammar(self):
        return type(self)()

    def learn(self, rule, episodes):
        self.verbs[rule.text] += episodes

    def read(self, opening):
        reading = type(self)()
        reading.verbs, reading.goal = self.verbs, opening.goal
        return reading

    def heading(self):
        return str(sorted(self.verbs.items()))

    def percept(self, observation, actions, after):
        return Percept(heading=self.heading(), offers=None if actions is None else self.offers(actions))

    def offers(self, actions):
        return {self.atom(action): action for action in actions}

    def goals(self):
        return [self.atom(self.goal)]

    def act(self, action):
        return self.atom(action)

    def write(self, act):
        return None if UNBOUND in act.args else act.text

    def atom(self, text):
        verb, *names = text.split()
        slots = [f"{{{number}}}" for number in range(len(names))]
        return Atom(" ".join([literal(verb), *slots]), tuple(map(self.entity, names)))

    def entity(self, name):
        return Entity(name, private(name) if name.istitle() else name.partition("_")[0], frozenset([name]))


def broken(**methods):
    return type("Broken", (Sound,), methods)()


def faults(reader, episodes=ERRANDS, **options):
    with pytest.raises(memco.ReaderError) as raised:
        memco.check_reader(reader, episodes, **options)
    return str(raised.value)


def with_template(change):
    return broken(atom=lambda self, text: replace(atom := Sound.atom(self, text), template=change(atom.template)))


def keeping_state_in_the_grammar(self, opening):
    self.goal = opening.goal
    return self


def with_the_person_in_the_template(self, text):
    head, _, last = text.rpartition(" ")
    atom = Sound.atom(self, head) if last.istitle() else Sound.atom(self, text)
    return replace(atom, template=f"{atom.template} {last}") if last.istitle() else atom


def ticking():
    ticks = itertools.count()
    return lambda *_: str(next(ticks))


BROKEN = {
    "it is a class": Sound,
    "it has no name or study or grammar": object(),
    "must not be blank": broken(name=" "),
    "a shipped reader has its name": broken(name="text"),
    "study() raised ZeroDivisionError": broken(study=lambda *_: 1 / 0),
    "grammar() or learn() raised KeyError": broken(learn=lambda _, rule, episodes: {}[rule.text]),
    "event 1: act() raised IndexError": broken(act=lambda self, action: Sound.atom(self, action.split()[1])),
    "percept() is None, of type NoneType. Make it Percept": broken(percept=lambda *_: None),
    "goals() is": broken(goals=lambda self: iter([])),
    "study().text is 3, of type int": broken(study=lambda *_: [Rule("verb", 3)]),
    "cannot be stored": broken(study=lambda *_: [Rule("verb", "\ud800")]),
    "args is [], of type list. Make it tuple": broken(act=lambda _, action: Atom(action, [])),
    "Make it frozenset": broken(offers=lambda *_: {}, entity=lambda _, name: Entity(name, "thing", {name})),
    "does not format": with_template(lambda template: template + " {"),
    "do not fit its 1 arguments": with_template(lambda template: template.replace("take {0}", "take {thing}")),
    "do not fit its 2 arguments": with_template(lambda template: template.replace(" {1}", "")),
    "one time and not another": broken(study=lambda *_, tick=ticking(): [Rule("verb", tick())]),  # noqa: B008
    "use no clock or chance": broken(heading=ticking()),
    "with a new grammar": broken(grammar=lambda self: self),
    "when other episodes are read meanwhile": broken(read=keeping_state_in_the_grammar, heading=lambda self: self.goal),
    "when the rules come in another order": broken(heading=lambda self: next(iter(self.verbs), "")),
    "when a rule's count comes in parts": broken(learn=lambda self, rule, n: self.verbs.__setitem__(rule.text, n)),
    "write(act('rest')) is 'rest!'": broken(write=lambda _, act: None if UNBOUND in act.args else act.text + "!"),
    "write(act('rest')) is None": broken(write=lambda *_: None),
    "Leave an UNBOUND argument out": broken(write=lambda _, act: act.text),
    "which was not listed": broken(offers=lambda self, actions: {self.atom(each): each.upper() for each in actions}),
    "offers lacks the listed 'rest'": broken(offers=lambda self, actions: Sound.offers(self, actions[:2])),
    "not the atom under which it was offered": broken(act=lambda self, action: self.atom(action.upper())),
    "holds the name or value 'zelda'": broken(
        atom=with_the_person_in_the_template,
        percept=lambda self, *_: Percept(entities=(self.entity(self.goal.split()[-1]),)),
    ),
    "the template 'take pen_2' differs": broken(atom=lambda _, text: Atom(literal(text.replace("mug", "pen")))),
    "the kind 'mug_3' differs": broken(entity=lambda _, name: Entity(name, name, frozenset([name]))),
    "memory advises no action": broken(goals=lambda _: []),
}


@pytest.mark.parametrize("words", BROKEN)
def test_a_broken_reader_is_told_what_is_wrong(words):
    assert words in faults(BROKEN[words])


def test_the_reader_that_they_are_made_from_passes():
    assert memco.check_reader(Sound(), ERRANDS, private=["Zelda", ""]) is None


def test_every_sort_of_fault_is_listed_at_once_and_no_other():
    reader = broken(write=lambda _, act: act.text, goals=lambda _: [], heading=lambda self: next(iter(self.verbs), ""))
    assert faults(reader).count("\n- ") == 3
    assert faults(broken(heading=ticking())).count("\n- ") == 1


def test_the_readers_own_exception_is_the_cause():
    with pytest.raises(memco.ReaderError) as raised:
        memco.check_reader(broken(study=lambda *_: 1 / 0), ERRANDS)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_private_words_are_sought_in_kinds_and_in_global_records():
    people_as_kinds = broken(entity=lambda _, name: Entity(name, name.partition("_")[0], frozenset([name])))
    assert "the kind 'Zelda' holds the private 'zelda'" in faults(people_as_kinds, private=["zelda"])
    in_the_shape = broken(goals=lambda self: [with_the_person_in_the_template(self, self.goal)])
    assert "the global record" in faults(in_the_shape, [errand(3 * number) for number in range(4)], private=["Zelda"])


def test_a_tool_calls_value_is_sought_in_its_template():
    class Leaky(Sound):
        def study(self, episode):
            return []

        def act(self, action):
            return Atom(f"{action.name} {action.arguments['order']}")

    assert "holds the name or value 'w7000'" in faults(Leaky(), [refund(0)])


@pytest.mark.parametrize("episodes", [[], None, ["an episode"], [replace(ERRANDS[0], events=())]])
def test_it_needs_episodes(episodes):
    with pytest.raises(memco.InputError, match="episode"):
        memco.check_reader(Sound(), episodes)


def test_the_text_reader_passes_on_messy_episodes():
    assert memco.check_reader(TextReader(), [episode for episode in mixed(9) if episode.agent != "desk"]) is None


@pytest.mark.parametrize("kind", WORLDS[::3], ids=lambda kind: kind.__name__)
def test_the_text_reader_passes_in_other_worlds(team, kind):
    for number in range(4):
        script = (world := kind(f"check {number}", number % 2)).demonstrate()
        play(world, team.agent("a"), lambda _, script=script: next(script), 99).finish(world.won)
    assert memco.check_reader(TextReader(), team.episodes()) is None


def test_the_tool_reader_passes():
    assert memco.check_reader(ToolReader(), map(refund, range(6)), private=["W7001"]) is None


def test_the_reader_of_written_calls_passes(team):
    for name in ["Oslo", "Ada Lovelace", "The Who (band)", "Io"]:
        episode = team.agent("a", reader=CallReader()).episode(f"Is {name} old?")
        for action in ["I should search.", f"Search[{name}]", 'lookup("age")', "Finish[yes]"]:
            episode.step(action, f"{name} is old.")
        episode.finish(True)
    assert memco.check_reader(CallReader(), team.episodes(), private=["Ada Lovelace"]) is None


@pytest.mark.parametrize("listed", [True, False])
def test_the_facts_reader_passes(team, listed):
    for here, there in [("york", "hull"), ("rome", "pisa"), ("oslo", "bern")]:
        road, go = f"(road {here} {there})", f"(go {here} {there})"
        rover = team.agent("rover", reader=FactsReader())
        episode = rover.episode(f"(at {there})", f"(at {here}) {road}", actions=[go] if listed else None)
        episode.step(go, f"(at {there}) {road}", actions=[] if listed else None)
        episode.finish(True)
    assert memco.check_reader(FactsReader(), team.episodes(), private=["hull"]) is None


@pytest.mark.parametrize(("templates", "advised"), [({"take {0}", "give {0} {1}"}, True), ({"take {0}"}, False)])
def test_a_workflow_is_advised_only_if_the_reader_says_its_actions_can_be_used(team, templates, advised):
    class Limited(Sound):
        def percept(self, observation, actions, after):
            found = super().percept(observation, actions, after)
            return replace(found, templates=frozenset(templates)) if "limited" in observation else found

    agent = team.agent("a", reader=Limited())
    team.add_all([replace(each, reader=Sound.name) for each in ERRANDS])
    assert ("Plan" in agent.episode("bring mug_9 Zelda", "limited").advise().text) == advised
