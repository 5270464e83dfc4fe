"""Goes through a finished episode of calls, and notes before each what was at hand and what was done."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from memco.episodes import Step, StoredEpisode, ToolCall
from memco.local.calls import setbacks, sources
from memco.local.calls.claims import (
    DATA_KEY,
    STOP,
    Chance,
    Cue,
    Ended,
    Habit,
    Need,
    Origin,
    Reached,
    Remedy,
    Signature,
    Succession,
    Typed,
)
from memco.local.calls.conversation import Conversation, Turn
from memco.local.calls.outcomes import judge
from memco.local.calls.values import as_json, type_of
from memco.local.claims import Claim
from memco.local.conditions import Vote
from memco.reading.tools import CallReading
from memco.reading.tools.wording import INNER_NAME, Wording, name_words

_HABIT = 32  # characters; a longer value is not one of a small set
_PARAMETERS = 24  # of one call whose sources are looked for
_SAID = 8  # earlier messages in which a key may have been named
_RESULTS = 48  # of the latest, which are searched for what an agent may have been told to do
_DIGIT = re.compile(r"\d")
_COMPOUND = re.compile(r".+[_.A-Z-].*")


def study(episode: StoredEpisode, reading: CallReading) -> tuple[Counter[Claim], Iterator[Vote]]:
    """What the episode counts, and what it votes for or against."""
    events, won = list(_events(episode, reading)), episode.success
    turns = [event for event in events if isinstance(event, Turn)]
    judge(turns, won=won)
    notes, early = _Notes(Conversation(episode.goal, episode.opening.observation), won), setbacks.premature(turns)
    dictated: set[str] = set()
    for event in events:
        if isinstance(event, str):
            notes.pause()
            notes.talk.hear(event)
            continue
        if is_dictated := _is_dictated(event, notes.read, notes.talk):
            dictated.add(event.tool)
            notes.pause()  # it may have been needed, so what follows is no sure thing here
        elif event not in early:
            notes.call(event, is_fatal=won is False and event is turns[-1])
        notes.talk.follow(event, in_order=not is_dictated and event not in early)
        notes.recent.append(event)
    if won is not False:
        notes.pause()
    if won:
        notes.counts[Ended(notes.talk.after)] += 1
    return notes.counts, chain(
        notes.votes(),
        setbacks.usage(turns, notes.served, won=won),
        setbacks.symptoms(turns, won=won),
        setbacks.troubles(turns, won=won),
        _not_through(dictated, chain(setbacks.remedies(turns), setbacks.needs(turns, won=won))),
    )


class _Notes:
    def __init__(self, talk: Conversation, won: bool | None) -> None:
        self.talk, self._won = talk, won
        self.counts: Counter[Claim] = Counter()
        self.served: set[str] = set()
        """The tools that had a part in the episode, unless it was lost."""
        self.recent: deque[Turn] = deque(maxlen=_RESULTS)
        self._hits: Counter[Origin] = Counter()
        self._habits: list[Vote] = []

    @property
    def read(self) -> set[Turn]:
        """The calls whose results the agent may be acting on."""
        return {*self.recent, *self.talk.latest.values()}

    def pause(self) -> None:
        self._note_order(STOP)

    def call(self, turn: Turn, *, is_fatal: bool) -> None:
        self._note_order(turn.tool)
        if self._won is not False:
            self.served.add(turn.tool)
        if self._won:
            self.counts.update([Succession(self.talk.after, turn.tool), *map(Reached, {self.talk.after, turn.tool})])
        if not (turn.failed or self.talk.is_echo(turn)):
            self._note_arguments(turn, is_fatal=is_fatal)

    def votes(self) -> Iterator[Vote]:
        """An origin is supported if it gave the argument in most of the calls in which it might have."""
        for origin, hits in self._hits.items():
            if 2 * hits > self.counts[Chance(origin.tool, origin.again, origin.chance)]:
                yield origin, True
        yield from self._habits

    def _note_order(self, tool: str) -> None:
        talk, after, won = self.talk, self.talk.after, self._won
        numbers = {sign for figure in talk.figures() for sign in figure.signs}
        self.counts.update([Cue(sign, after, tool, won) for sign in (*talk.signs(), *talk.words(), *numbers)])

    def _note_arguments(self, turn: Turn, *, is_fatal: bool) -> None:
        tool, arguments, again = turn.tool, turn.call.arguments, self.talk.after == turn.tool
        parameters = sorted(arguments)[:_PARAMETERS]
        self.counts[Signature(tool, (*parameters, *[DATA_KEY] * turn.has_data_keys))] += 1
        self.counts.update([Chance(tool, again, each) for each in self.talk.at_hand(tool)] if parameters else ())
        for name in parameters:
            self.counts[Typed(tool, name, type_of(arguments[name]))] += 1
            found = [Origin(tool, name, again, *each) for each in sources.find(turn, name, self.talk)]
            self._hits.update(found)
            if habit := self._habit(turn, name, found):
                self._habits.append((habit, not is_fatal))

    def _habit(self, turn: Turn, parameter: str, found: Sequence[Origin]) -> Habit | None:
        """A value is the agent's own if it came from nowhere. One that a result put in its mouth never is."""
        text, talk = turn.values[parameter], self.talk
        if not 0 < len(text) <= _HABIT:
            return None
        is_said = talk.said(text) is not None
        if is_said and not text.replace("_", "").replace(" ", "").isalpha():
            return None
        is_text = not isinstance(turn.call.arguments[parameter], bool | int) or len(text) > len("false")
        is_read = is_text and any(text in earlier.reply.text for earlier in self.read)
        if not is_said and (is_read or any(origin.source.kind == "field" for origin in found)):
            return None
        return Habit(turn.tool, parameter, as_json(turn.call.arguments[parameter]), is_said)


def _events(episode: StoredEpisode, reading: CallReading) -> Iterator[Turn | str]:
    """Calls and the user's messages. What the agent says is passed over, since logs may leave it out."""
    said, given = [episode.goal], _given(episode.steps)
    for event in episode.events:
        if not isinstance(event, Step):
            said = [*said[-_SAID:], event.observation]
            yield event.observation
        elif call := reading.call(event.action):
            kept = {key: value for key, value in call.arguments.items() if not _is_data(key, call.name, said, given)}
            turn = Turn(ToolCall(call.name, kept), event.observation, failed=event.error)
            turn.has_data_keys = isinstance(event.action, ToolCall) and len(kept) < len(event.action.arguments)
            yield turn


def _given(steps: Iterable[Step]) -> set[str]:
    """The names and codes that were arguments. A plain word, such as `email`, is often a parameter as well."""
    values = (each for step in steps if isinstance(step.action, ToolCall) for each in step.action.arguments.values())
    return {each.casefold() for each in values if isinstance(each, str) and (each.istitle() or _DIGIT.search(each))}


def _is_data(key: str, tool: str, said: Sequence[str], given: Collection[str]) -> bool:
    """Whether a key of the arguments is no parameter, but a value elsewhere, or a name or code of the user's."""
    name = key.capitalize()
    spans = (span for text in said if name in text for span in Wording(text).spans.get(INNER_NAME, ()))
    is_code = bool(_DIGIT.search(key)) and any(
        key.casefold() in Wording(text).vocabulary for text in said if key in text
    )
    is_value = is_code or key.casefold() in given or any(name in span.split() for span in spans)
    return is_value and not name_words(key) <= name_words(tool)


def _is_dictated(turn: Turn, read: Iterable[Turn], talk: Conversation) -> bool:
    """Whether a result told the agent to make this call, by naming the tool where the user had not."""
    name = turn.tool.casefold()
    mention = name if _COMPOUND.fullmatch(turn.tool) else f"{name}("
    results = [each.reply.folded for each in read if not each.failed and each.tool != turn.tool]
    if not (results := [text for text in results if mention in text]):
        return False
    whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return any(map(whole.search, results)) and not any(mention in each.text.casefold() for each in talk.messages)


def _not_through(tools: Collection[str], votes: Iterable[Vote]) -> Iterator[Vote]:
    """Less the votes that would have one of these tools called, as a repair or before another."""
    for claim, supports in votes:
        step = claim.step if isinstance(claim, Remedy) else claim.first if isinstance(claim, Need) else None
        if not (supports and step in tools):
            yield claim, supports
