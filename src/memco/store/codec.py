"""Episodes and ballots as bytes."""

import zlib
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_
from typing import Any

from msgspec import DecodeError, Raw, json

from memco.episodes import StoredEpisode
from memco.local import induction as _  # noqa: F401 (every claim must be defined before all are listed)
from memco.local.claims import Claim, Relation, Votes
from memco.local.pages import Ballot, PageId, plus
from memco.reading.forms import Rule

PackedBallot = dict[PageId, Raw]
"""Each page is decoded only if it is wanted."""

_LEVEL = 1  # lists of actions repeat so much that the fastest level already saves nine tenths

_episode = json.Decoder(StoredEpisode)
_pages = json.Decoder(list[tuple[PageId, Raw]])
_AnyClaim: Any = reduce(or_, Relation.__subclasses__(), Rule)
_votes: json.Decoder[list[tuple[Claim, Votes]]] = json.Decoder(list[tuple[_AnyClaim, Votes]])
_raw_votes = json.Decoder(list[tuple[Raw, Votes]])
_claims: json.Decoder[list[Claim]] = json.Decoder(list[_AnyClaim])
_counts = json.Decoder(list[int])


def pack_episode(episode: StoredEpisode) -> bytes:
    return zlib.compress(json.encode(episode), _LEVEL)


def unpack_episode(blob: bytes) -> StoredEpisode:
    return _episode.decode(zlib.decompress(blob))


def pack_ballot(ballot: Ballot) -> bytes:
    return zlib.compress(json.encode([(page, list(votes.items())) for page, votes in ballot.items()]), _LEVEL)


def unpack_ballot(blob: bytes) -> PackedBallot:
    return dict(_pages.decode(zlib.decompress(blob)))


def votes(page: Raw | bytes) -> list[tuple[Claim, Votes]]:
    return _votes.decode(page)


def columns(claims: str, *counts: str) -> Iterator[tuple[Claim, Votes]]:
    """Each argument has a column's values with commas between. Most claims have few votes, so equal ones are shared."""
    found, numbers = _claims.decode(f"[{claims}]"), [_counts.decode(f"[{each}]") for each in counts]
    if any(len(each) != len(found) for each in numbers):
        raise DecodeError("a tally is incomplete")
    return zip(found, map(cache(Votes), *numbers), strict=True)


def total(pages: Iterable[bytes]) -> Iterable[tuple[Claim, Votes]]:
    """The sum of several ballots' votes on one page."""
    sums: dict[Claim, Votes] = {}
    for page in pages:
        for claim, cast in votes(page):
            sums[claim] = plus(sums.get(claim), cast)
    return sums.items()


def add_up(blobs: Iterable[bytes]) -> Iterator[tuple[PageId, str, list[int]]]:
    """The sum of some ballots, claim by claim."""
    totals: dict[PageId, dict[bytes, list[int]]] = {}
    for blob in blobs:
        for page, packed in unpack_ballot(blob).items():
            total = totals.setdefault(page, {})
            for raw, (support, against, times) in _raw_votes.decode(packed):
                sums = total.setdefault(bytes(raw), [0, 0, 0])
                sums[0] += support
                sums[1] += against
                sums[2] += times
    return ((page, key.decode(), sums) for page, total in totals.items() for key, sums in total.items())
