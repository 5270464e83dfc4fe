"""Where an episode of calls stands. Induction and live advice both read it, so they see the same signs."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property

from memco.episodes import ToolCall
from memco.local.calls.claims import START
from memco.local.calls.figures import Figure, figures
from memco.local.calls.values import NUMBER, as_text, cast
from memco.reading.tools.replies import Reply, is_plural
from memco.reading.tools.wording import INNER_NAME, NAME, Wording

WORD_SIGN, UNUSED_SIGN, OUTCOME_SIGN = "w", "unused ", "got "
"""These begin the signs of a user's word, of a form of value that no call has taken up, and of how a call went."""

_MESSAGES = 8  # of the user's latest, beside the goal, in which values are looked for
_TOOLS = 12  # whose latest results are kept, so that a step costs no more in a long episode


class Turn:
    """A call and what came back."""

    def __init__(self, call: ToolCall, observation: str, *, failed: bool) -> None:
        self.call, self.tool, self.failed = call, call.name, failed
        self.repeats = 0
        """How often in a row its tool had already got nowhere: by failing, or by answering the same call alike."""
        self.has_data_keys = False
        """Whether arguments were left out of `call`, as their keys were values."""
        self.values = {parameter: as_text(value) for parameter, value in call.arguments.items()}
        self.reply = Reply(observation, [value for value in self.values.values() if value])

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.reply)


class Conversation:
    def __init__(self, goal: str, observation: str) -> None:
        self._opening = [Wording(text) for text in (goal, observation) if text]
        self._later: deque[Wording] = deque(maxlen=_MESSAGES)
        self.request = self._opening[:1]
        """What the user has said since the call before their latest message."""
        self.has_news = True
        """Whether the user has spoken since the last call."""
        self.latest: dict[str, Turn] = {}
        """The last call of each tool, the latest last."""
        self.worked: set[str] = set()
        self.last: Turn | None = None
        self._before_last = START
        self._given: dict[str, set[str]] = {}
        self._refused: dict[str, set[str]] = {}

    @property
    def after(self) -> str:
        return self.last.tool if self.last else START

    @property
    def messages(self) -> list[Wording]:
        """The latest first."""
        return [*reversed(self._later), *self._opening]

    def hear(self, text: str) -> None:
        self._later.append(message := Wording(text))
        self.request = [*self.request[-1:], message] if self.has_news else [message]
        self.has_news = True

    def follow(self, turn: Turn, *, in_order: bool = True) -> None:
        """A call that is not `in_order` leaves its values, and otherwise counts as never made."""
        if (earlier := self.latest.get(turn.tool)) and (self.is_echo(turn) or (earlier.failed and turn.failed)):
            turn.repeats = earlier.repeats + 1
        self.latest.pop(turn.tool, None)
        self.latest[turn.tool] = turn
        if len(self.latest) > _TOOLS:
            del self.latest[next(iter(self.latest))]
        # A value that was refused may do once something else has happened.
        self._refused = {turn.tool: self._refused.get(turn.tool, set())}
        (self._refused if turn.failed else self._given).setdefault(turn.tool, set()).update(turn.values.values())
        if not turn.failed:
            self.worked.add(turn.tool)
        if in_order:
            self._before_last, self.last, self.has_news = self.after, turn, False

    def is_echo(self, turn: Turn) -> bool:
        """Whether a tool's last call was the same as this one, and so was the reply."""
        earlier = self.latest.get(turn.tool)
        return earlier is not None and earlier.call == turn.call and earlier.reply.text == turn.reply.text

    def has_had(self, tool: str, value: str) -> bool:
        return value in self._given.get(tool, ()) or value in self._refused.get(tool, ())

    def said(self, value: str) -> int | None:
        """How many messages ago the user said it: in any case, and with spaces for underscores."""
        spellings = [{value.casefold()}, set(value.replace("_", " ").casefold().split())]
        found = (age for age, each in enumerate(self.messages) if any(map(each.vocabulary.issuperset, spellings)))
        return next(found, None)

    def at_hand(self, tool: str) -> set[str]:
        """What a call's arguments could come from: forms of span that the tool has not had, and replies."""
        spans = (each for message in self.messages for each in message.spans.items())
        forms = {form for form, values in spans if not all(self.has_had(tool, value) for value in values)}
        return {"", *forms, *map(reply_at_hand, self.latest.values())}

    def words(self) -> dict[str, str]:
        """The signs of the user's words, and the words."""
        return {WORD_SIGN + key: word for message in self.request for key, word in message.cues.items()}

    def figures(self) -> list[Figure]:
        """Of the last reply. They are counted apart once the user has spoken, as they first led to no call."""
        found = self.last.figures if self.last else []
        return [each._replace(place=f"{each.place} news") for each in found] if self.has_news else found

    def signs(self) -> list[str]:
        """All else that may bear on the next call. The empty sign always holds."""
        signs = ["", *[f"had {tool}" for tool in self.latest if tool != self.after]]
        signs += dict.fromkeys(self._unused_forms())
        if last := self.last:
            news = "news" if self.has_news else "result"
            signs += [news, f"before {self._before_last}", *self._progress(last, news)]
            if not self.has_news:
                signs += [f"reply {last.reply.kind}", OUTCOME_SIGN + last.reply.shape]
                signs += [f"{OUTCOME_SIGN}error"] * last.failed
                signs += [f"flag {flag}" for flag in last.reply.flags]
        return signs

    def _unused_forms(self) -> Iterator[str]:
        for message in self.messages:
            for form, values in message.spans.items():
                if form not in (NAME, INNER_NAME) and not all(map(self._is_used, values)):
                    yield UNUSED_SIGN + form

    def _is_used(self, value: str) -> bool:
        number = cast(value, NUMBER)
        text = value if number is None else as_text(number)
        return any(value in given or text in given for given in self._given.values())

    def _progress(self, last: Turn, news: str) -> list[str]:
        """Whether the last call took an item from a list, and others are left."""
        for turn in reversed(self.latest.values()):
            values = {value for value in last.values.values() if turn is not last and turn.reply.may_hold(value)}
            for items in _series(turn.reply) if values else ():
                if not values.isdisjoint(items):
                    sign = f"{'done' if all(self.has_had(last.tool, item) for item in items) else 'more'} {news}"
                    return [sign, *[f"{sign} again"] * (self._before_last == last.tool)]
        return []


def sort_of(sign: str) -> str:
    return WORD_SIGN if sign.startswith(WORD_SIGN) else sign.partition(" ")[0]


def reply_at_hand(turn: Turn) -> str:
    return f"{turn.tool} {turn.reply.shape}"


def _series(reply: Reply) -> Iterator[list[str]]:
    """The values of each field of a list, and the codes of each form in prose."""
    yield from ([as_text(leaf.value) for leaf in leaves] for path, leaves in reply.fields.values() if is_plural(path))
    yield from (spans for form, spans in reply.prose.spans.items() if form not in (NAME, INNER_NAME))
