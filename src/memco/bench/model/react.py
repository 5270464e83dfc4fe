"""The ReAct loop. Every arm has the same prompt, but for what its memory adds.

Advice and the list of actions stand only in the last message, so the rest just grows and servers can cache it.
"""

from collections.abc import Sequence

from memco.bench.choices import Constraint
from memco.bench.game import Example, Manual
from memco.bench.model.chat import Chat, Message
from memco.bench.model.menu import Menu
from memco.bench.model.replies import Move, parse
from memco.bench.trials import LoggedStep

THINK, AFTER_THOUGHT = "think: ", "OK."

_MAY_THINK = f' To plan, you may instead reply with "{THINK}" and a thought, which uses up a turn.'
_NEW_GAME = "You won. Here is a new game."
_BRIEFING = "From earlier games:"
_NUDGE = "Your reply was empty. Reply with one command."


class React:
    """Plays one episode. When replies are held to the available actions, there are no thoughts and no list."""

    def __init__(
        self, chat: Chat, manual: Manual, examples: Sequence[Example], briefing: str, goal: str, opening: str
    ) -> None:
        self._chat, self._is_free = chat, chat.options.constrain == Constraint.NONE
        self._rules, self._example = manual.rules, _told(manual, examples, with_thoughts=self._is_free)
        self._briefing, self._task = briefing, manual.task.format(goal=goal, opening=opening)
        self._forgotten = 0

    def move(self, log: Sequence[LoggedStep], menu: Menu, advice: str) -> Move:
        """A model that says nothing is asked once more, and then loses its turn."""
        listing = menu.listing if self._is_free else ""
        for nudge in ("", _NUDGE):
            if move := parse(self._reply(log, menu, _join(listing, advice, nudge)), menu.actions, menu.forms):
                return move
        return Move("", is_thought=True)

    def _reply(self, log: Sequence[LoggedStep], menu: Menu, extras: str) -> str:
        while (reply := self._chat.reply(self._messages(log[self._forgotten :], extras), menu)) is None:
            self._shorten(len(log))
        return reply

    def _shorten(self, steps: int) -> None:
        """The older half of the history goes, down to the last step, and then the later half of the briefing."""
        if (kept := steps - self._forgotten) > 1:
            self._forgotten += kept // 2
        elif self._briefing:
            self._briefing = self._briefing[: len(self._briefing) // 2]
        else:
            raise self._chat.too_small()

    def _messages(self, history: Sequence[LoggedStep], extras: str) -> list[Message]:
        briefing = self._briefing and f"{_BRIEFING}\n{self._briefing}"
        gap = f"({self._forgotten} steps are left out here.)" if self._forgotten else ""
        texts = [*self._example[:-1], _join(*self._example[-1:], briefing, self._task, gap)]
        texts += [text for step in history for text in (step.action, step.observation)]
        texts[-1] = _join(texts[-1], extras)
        turns = [Message(role="assistant" if at % 2 else "user", content=text) for at, text in enumerate(texts)]
        return [Message(role="system", content=self._rules + _MAY_THINK * self._is_free), *turns]


def _told(manual: Manual, examples: Sequence[Example], *, with_thoughts: bool) -> list[str]:
    """The turns of the game and the player, beginning and ending with the game's."""
    texts = [""]
    for goal, opening, steps in examples:
        texts[-1] = _join(texts[-1], manual.task.format(goal=goal, opening=opening))
        for thought, action, observation in steps:
            texts += [THINK + thought, AFTER_THOUGHT] if thought and with_thoughts else []
            texts += [action, observation]
        texts[-1] = _join(texts[-1], _NEW_GAME)
    return texts


def _join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
