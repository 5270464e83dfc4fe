"""What one episode had to do with one tool, kept with its time so that the latest can be told from the rest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from zlib import crc32

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from memco.digests import digest
from memco.local.calls.claims import Chance, Cue, Habit, Need, Origin, Remedy, Signature, Trouble, Typed, Usage, Worked
from memco.local.calls.conversation import WORD_SIGN
from memco.local.calls.figures import SIZE_SIGN
from memco.local.claims import NO_VOTES, Claim, Votes

ToolClaim = Usage | Signature | Typed | Origin | Chance | Habit | Need | Worked | Trouble | Remedy
"""The claims that bear on one tool alone."""

_MARKS = 1 << 20  # enough that the claims of one tool seldom share one
_FOR, _AGAINST = Votes(1, 0), Votes(0, 1)


class Dealings(Struct, frozen=True, array_like=True):
    """`arrivals` has the signs under which the tool followed each call, unless the episode was lost.

    The claims that it voted on go by their marks.
    """

    won: bool | None = None
    arrivals: dict[str, str] = {}
    supported: frozenset[int] = frozenset()
    contradicted: frozenset[int] = frozenset()
    habits: frozenset[int] = frozenset()
    """Those supported, which are kept apart as they never leave their agent."""

    def __getitem__(self, claim: Claim) -> Votes:
        if (mark := _mark(claim)) in self.supported or mark in self.habits:
            return _FOR
        return _AGAINST if mark in self.contradicted else NO_VOTES

    @property
    def words(self) -> set[str]:
        return {sign for after in self.arrivals for sign in self.signs(after) if sign.startswith(WORD_SIGN)}

    def signs(self, after: str) -> list[str]:
        return self.arrivals[after].split("|")


_dealings = json.Decoder(Dealings)


def agent_digest(agent: str) -> str:
    return digest([agent, "calls"], 4)


def dealings(votes: Mapping[Claim, Votes], *, won: bool | None) -> Iterator[tuple[str, str]]:
    """Each tool, and an episode's dealings with it as text. Most are never read again, and text is quick to load."""
    arrivals: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    marks: dict[str, tuple[list[int], list[int], list[int]]] = defaultdict(lambda: ([], [], []))
    for claim, vote in votes.items():
        if isinstance(claim, Cue):
            if won is not False and not claim.sign.startswith(SIZE_SIGN):  # sizes drift, as times and ids do
                arrivals[claim.tool][claim.after].append(claim.sign)
        elif isinstance(claim, ToolClaim):
            supported, contradicted, habits = marks[claim.tool]
            if not isinstance(claim, Habit):
                (supported if vote.support else contradicted).append(_mark(claim))
            elif vote.support:
                habits.append(_mark(claim))
    for tool in {*arrivals, *marks}:
        signs = {after: "|".join(sorted(each)) for after, each in arrivals[tool].items()}
        yield tool, _write(Dealings(won, signs, *map(frozenset, marks[tool])))


def read(notes: str) -> Dealings:
    try:
        return _dealings.decode(notes)
    except DecodeError:  # a server takes votes from clients that have readers of their own
        return Dealings()


def without_habits(notes: str) -> str:
    return notes and _write(replace(read(notes), habits=frozenset()))


def _write(dealings: Dealings) -> str:
    return json.encode(dealings, order="deterministic").decode()


@lru_cache(maxsize=1 << 14)
def _mark(claim: Claim) -> int:
    return crc32(json.encode(claim)) % _MARKS
