"""One claim as a game. The label decides only whether Finish wins."""

import re

from memco.bench.fever.pages import Encyclopedia, Page
from memco.bench.game import Manual, Turn

SUPPORTS, REFUTES, UNKNOWN = LABELS = ("SUPPORTS", "REFUTES", "NOT ENOUGH INFO")
MISSED, SIMILAR = "Could not find", "Similar: "
MANUAL = Manual(
    rules=(
        "You check a claim against Wikipedia. On each turn, reply with one command and nothing else.\n"
        "Search[title] shows the start of the page with that title, or else similar titles.\n"
        "Lookup[word] shows the next sentence of that page that has the word.\n"
        f"Finish[answer] ends the task. The answer is {SUPPORTS} if what you read shows that the claim is true, "
        f"{REFUTES} if it shows that the claim is false, and {UNKNOWN} if it shows neither."
    ),
    task="Claim: {goal}",
    forms=("Search[{}]", "Lookup[{}]", *(f"Finish[{label}]" for label in LABELS)),
)

_COMMAND = re.compile(r"\s*(search|lookup|finish)\s*\[(.*)\]\s*", re.IGNORECASE | re.DOTALL)
_SHOWN = 5  # sentences of a page that a search shows, as in ReAct
_INVALID = "Invalid command. Use Search[title], Lookup[word] or Finish[answer]."


def as_label(text: str) -> str:
    return " ".join(text.replace("_", " ").upper().split())


class Engine:
    def __init__(self, claim: str, label: str, encyclopedia: Encyclopedia) -> None:
        self.goal, self._label, self._encyclopedia = claim, label, encyclopedia
        self.reset()

    def reset(self) -> Turn:
        self._page: Page | None = None
        self._word, self._seen = "", 0
        return Turn("")

    def step(self, action: str) -> Turn:
        if not (command := _COMMAND.fullmatch(action)) or not (argument := _unquoted(command[2])):
            return Turn(_INVALID)
        match command[1].lower():
            case "search":
                return Turn(self._search(argument))
            case "lookup":
                return Turn(self._look_up(argument))
        won = as_label(argument) == self._label
        return Turn(f"The answer is {'right' if won else 'wrong'}.", won=won, lost=not won)

    def _search(self, title: str) -> str:
        """A miss leaves the last page open."""
        if page := self._encyclopedia.page(title):
            self._page, self._word = page, ""
            return " ".join(page.sentences[:_SHOWN])
        similar = ", ".join(f"[{each}]" for each in self._encyclopedia.similar(title))
        return f"{MISSED} [{title}]. {SIMILAR}{similar or 'none'}."

    def _look_up(self, word: str) -> str:
        if not self._page:
            return "No page is open. Search first."
        word = word.casefold()
        self._word, self._seen = word, self._seen + 1 if word == self._word else 1
        found = [sentence for sentence in self._page.sentences if word in sentence.casefold()]
        if self._seen > len(found):
            return "No more results."
        return f"(Result {self._seen} / {len(found)}) {found[self._seen - 1]}"


def _unquoted(argument: str) -> str:
    text = " ".join(argument.split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
