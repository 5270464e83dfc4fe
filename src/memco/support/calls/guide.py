"""Advises one live episode of calls. After it is built it does no I/O."""

import random
from collections.abc import Iterable
from itertools import chain

from memco.episodes import Action, Event, Opening, Step
from memco.local.calls.claims import START, UNLABELLED, WON, Usage
from memco.local.calls.conversation import Conversation, Turn
from memco.local.calls.values import as_text
from memco.reading.forms import UNBOUND, Atom
from memco.reading.tools import CallReading
from memco.support.advice import Advice, Entry, Tone, compose, is_sure, tone_for
from memco.support.calls import candidates
from memco.support.calls.choice import Choice, Chooser, usable
from memco.support.calls.ranking import Cues
from memco.support.calls.setbacks import Setbacks
from memco.support.knowledge import Knowledge
from memco.support.selection import Ranked, padding, select


class CallGuide:
    """It makes up its mind when it is asked, from the events alone, so asking changes nothing."""

    def __init__(self, knowledge: Knowledge, reading: CallReading, opening: Opening) -> None:
        knowledge.keep_to_the_present()
        self._knowledge, self._reading, self._opening = knowledge, reading, opening
        self._talk = Conversation(opening.goal, opening.observation)
        self._setbacks = Setbacks(knowledge, self._talk)
        self._observation, self._actions = opening.observation, opening.actions
        self._usable = usable(knowledge)
        self._padding = padding(knowledge)
        self._offered: set[str] | None = None
        self._offer(opening.actions if opening.tools is None else opening.tools)
        self._is_commanding = False
        self._events = 0

    @property
    def knows_goal(self) -> bool:
        """Whether this looks like an episode of calls, before one has been made."""
        if self._is_commanding:
            return False
        if self._opening.tools or any(self._knowledge.own.about(Usage, group) for group in (WON, UNLABELLED)):
            return bool(self._usable)
        cues, words = self._knowledge.pooled.view(Cues), self._talk.words()
        return 2 * sum(cues.at(START, word).summary.total > 0 for word in words) > len(words)

    def follow(self, event: Event) -> None:
        self._observation, self._events = event.observation, self._events + 1
        if not isinstance(event, Step):
            self._talk.hear(event.observation)
            return
        self._actions = self._actions if event.actions is None else event.actions
        self._offer(event.actions)
        if call := self._reading.call(event.action):
            self._setbacks.follow(turn := Turn(call, event.observation, failed=event.error))
            self._talk.follow(turn)
        elif event.observation and not self._opening.tools:
            self._is_commanding = True  # what is said to a user gets no reply of its own

    def advise(self) -> Advice:
        knowledge, settings = self._knowledge, self._knowledge.settings
        chooser = Chooser(
            knowledge, self._talk, self._setbacks, {k: v for k, v in self._usable.items() if self._allows(k)}
        )
        choice = chooser.choose()
        act = self._reading.propose(choice.call, choice.parameters) if choice else None
        found = chain(
            candidates.from_choice(choice, act, knowledge, self._talk) if choice and act else (),
            candidates.from_setbacks(filter(self._allows, chooser.at_hand()), self._setbacks, knowledge, self._talk),
            self._padding,
        )
        selected = select(found, (), (self._opening.goal, self._observation), settings)
        entries = tuple([self._entry(each, choice) for each in selected])
        lines = [each for each in selected if each.candidate.line]
        if not (choice and act and any(each.candidate.act for each in selected)):
            return Advice(compose("", Tone.TENTATIVE, lines, settings), entries=entries)
        action = self._write(act)
        chance = choice.confidence
        words, tone = _put(choice, act, action, chance)
        return Advice(
            compose(words, tone, lines, settings), action, chance, is_sure(act, action, chance, settings), entries
        )

    def explore(self, seed: str) -> Action | None:
        """The advice if there is any. Otherwise a draw from the written calls on offer."""
        if (advised := self.advise().action) is not None or not self._actions:
            return advised
        return random.Random(f"{seed} {self._events}").choice(sorted(self._actions))

    def _offer(self, names: Iterable[str] | None) -> None:
        """A list of actions may have the names of tools, or whole calls."""
        if names is not None:
            self._offered = {call.name if (call := self._reading.call(name)) else name for name in names}

    def _allows(self, tool: str) -> bool:
        return self._offered is None or tool in self._offered

    def _entry(self, ranked: Ranked, choice: Choice | None) -> Entry:
        arguments = choice.call.arguments if choice and ranked.candidate.act else {}
        bindings = {name: as_text(value) for name, value in arguments.items()}
        return Entry(self._knowledge.record(ranked.candidate.known), ranked.score, ranked.facets, bindings)

    def _write(self, act: Atom) -> Action | None:
        action = self._reading.write(act)
        return None if isinstance(action, str) and self._actions is not None and action not in self._actions else action


def _put(choice: Choice, act: Atom, action: Action | None, chance: float) -> tuple[str, Tone]:
    """A small model skips a written call unless it is insisted on, and copies whatever stands for an open argument."""
    if not choice.is_due:
        return act.text, Tone.LATER
    if action is None and UNBOUND in act.args:
        return choice.call.name, Tone.TENTATIVE
    return act.text, tone_for(action, chance, was_passed_over=True)
