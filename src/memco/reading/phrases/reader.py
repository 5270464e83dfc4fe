"""Reads an episode as menus and passages."""

from collections.abc import Iterable, Sequence

from memco.episodes import Action, Opening, StoredEpisode
from memco.errors import InputError
from memco.reading.forms import UNBOUND, Atom, Percept, Rule
from memco.reading.phrases.menu import Menu, Syntax
from memco.reading.phrases.sight import READ, Passage, Sight
from memco.reading.phrases.syntax import commands, links


class PhraseReader:
    name = "phrases"

    def study(self, episode: StoredEpisode) -> Iterable[Rule]:
        """Each list that has a new verb is studied."""
        rules: set[Rule] = set()
        verbs: set[str] = set()
        lists = list(filter(None, dict.fromkeys([episode.opening.actions, *[step.actions for step in episode.steps]])))
        for actions in lists:
            if new := {action.partition(" ")[0] for action in actions} - verbs:
                verbs |= new
                rules.update(commands(actions))
        syntax = Syntax()
        for rule in rules:
            syntax.learn(rule, 1)
        names = {name for actions in lists for name in Menu(actions, syntax).names}
        return [*sorted(rules, key=lambda rule: rule.text), *links(names)]

    def grammar(self) -> "_Grammar":
        return _Grammar()


class _Grammar(Syntax):
    def read(self, opening: Opening) -> "PhraseReading":
        return PhraseReading(self, opening)


class PhraseReading:
    """A list may be too long to take apart at every step, so percepts are empty and `sight` stands in for them."""

    def __init__(self, syntax: Syntax, opening: Opening) -> None:
        self._syntax = syntax
        self.sight = Sight(Passage(opening.goal[:READ]), Passage(""), Menu((), syntax))

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        goal, _, menu = self.sight
        menu = menu if actions in (None, menu.actions) else Menu(actions or (), self._syntax)
        self.sight = Sight(goal, Passage(observation[:READ]), menu)
        return Percept()

    def goals(self) -> Sequence[Atom]:
        """Roles are found by setting goals side by side, so one goal has no shape."""
        return ()

    def act(self, action: Action) -> Atom:
        if not isinstance(action, str):
            raise InputError("The phrase reader cannot read a ToolCall. Give actions as text.")
        return self.sight.menu.parse(action)

    def write(self, act: Atom) -> Action | None:
        return None if UNBOUND in act.args else act.text
