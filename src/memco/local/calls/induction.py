"""Goes through a finished episode of calls, and notes before each what was at hand and what was done."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from memco.episodes import Step, StoredEpisode, ToolCall
from memco.local.calls import setbacks, sources
from memco.local.calls.claims import STOP, Chance, Cue, Ended, Habit, Origin, Reached, Signature, Succession, Typed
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
_COMPOUND = re.compile(r".+[_.A-Z-].*")


def study(episode: StoredEpisode, reading: CallReading) -> tuple[Counter[Claim], Iterator[Vote]]:
    """What the episode counts, and what it votes for or against."""
    events, won = list(_events(episode, reading)), episode.success
    turns = [event for event in events if isinstance(event, Turn)]
    judge(turns, won=won)
    notes, early = _Notes(Conversation(episode.goal, episode.opening.observation), won), setbacks.premature(turns)
    for event in events:
        if isinstance(event, str):
            notes.pause()
            notes.talk.hear(event)
            continue
        if is_dictated := _is_dictated(event, notes.talk):
            notes.pause()  # it may have been needed, so what follows is no sure thing here
        elif event not in early:
            notes.call(event, is_fatal=won is False and event is turns[-1])
        notes.talk.follow(event, in_order=not is_dictated and event not in early)
    if won is not False:
        notes.pause()
    if won:
        notes.counts[Ended(notes.talk.after)] += 1
    return notes.counts, chain(
        notes.votes(),
        setbacks.usage(turns, notes.served, won=won),
        setbacks.symptoms(turns, won=won),
        setbacks.troubles(turns, won=won),
        setbacks.remedies(turns),
        setbacks.needs(turns, won=won),
    )


class _Notes:
    def __init__(self, talk: Conversation, won: bool | None) -> None:
        self.talk, self._won = talk, won
        self.counts: Counter[Claim] = Counter()
        self.served: set[str] = set()
        """The tools that had a part in the episode, unless it was lost."""
        self._hits: Counter[Origin] = Counter()
        self._habits: list[Vote] = []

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
        self.counts.update([Cue(sign, after, tool, won) for sign in (*talk.signs(), *talk.words())])

    def _note_arguments(self, turn: Turn, *, is_fatal: bool) -> None:
        tool, arguments, again = turn.tool, turn.call.arguments, self.talk.after == turn.tool
        parameters = sorted(arguments)[:_PARAMETERS]
        self.counts[Signature(tool, tuple(parameters))] += 1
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
        is_read = is_text and any(text in earlier.reply.text for earlier in talk.latest.values())
        if not is_said and (is_read or any(origin.source.kind == "field" for origin in found)):
            return None
        return Habit(turn.tool, parameter, as_json(turn.call.arguments[parameter]), is_said)


def _events(episode: StoredEpisode, reading: CallReading) -> Iterator[Turn | str]:
    """Calls and the user's messages. What the agent says is passed over, since logs may leave it out."""
    said = [episode.goal]
    for event in episode.events:
        if not isinstance(event, Step):
            said = [*said[-_SAID:], event.observation]
            yield event.observation
        elif call := reading.call(event.action):
            arguments = {key: value for key, value in call.arguments.items() if not _is_a_name(key, call.name, said)}
            yield Turn(ToolCall(call.name, arguments), event.observation, failed=event.error)


def _is_a_name(key: str, tool: str, said: Sequence[str]) -> bool:
    """Whether a key of the arguments is no parameter, but someone or something that the user has named."""
    name = key.capitalize()
    spans = (span for text in said if name in text for span in Wording(text).spans.get(INNER_NAME, ()))
    return any(name in span.split() for span in spans) and not name_words(key) <= name_words(tool)


def _is_dictated(turn: Turn, talk: Conversation) -> bool:
    """Whether a result told the agent to make this call, by naming the tool where the user had not."""
    mention = turn.tool if _COMPOUND.fullmatch(turn.tool) else f"{turn.tool}("
    results = [each.reply.text for each in talk.latest.values() if not each.failed and each.tool != turn.tool]
    if not (results := [text for text in results if mention in text]):
        return False
    whole = re.compile(rf"(?<!\w){re.escape(turn.tool)}(?!\w)")
    return any(map(whole.search, results)) and not any(mention in each.text for each in talk.messages)
