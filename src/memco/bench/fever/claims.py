"""Reads the claims of the paper's partition."""

from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from memco import checks
from memco.bench.fever.demonstrator import Checker
from memco.bench.fever.engine import LABELS, Engine, as_label
from memco.bench.fever.pages import Encyclopedia
from memco.bench.game import Demonstrator, Game
from memco.errors import InputError
from memco.files import read_lines

TEST, TRAIN = "claims_paper_test.jsonl", "claims_paper_train*.jsonl"


class _Line(Struct):
    id: int | str
    claim: str
    label: str
    ab_domain: str


@dataclass(frozen=True)
class Claim:
    id: str
    domain: str
    text: str
    label: str = field(repr=False)
    encyclopedia: Encyclopedia

    def game(self, seed: int) -> Game:
        return Engine(self.text, self.label, self.encyclopedia)

    def begin(self, seed: int, steps: int) -> tuple[Game, Demonstrator, int]:
        return self.game(seed), Checker(self.text), steps


def read_claims(root: Path, encyclopedia: Encyclopedia) -> tuple[list[Claim], list[Claim]]:
    """The train claims and the test claims."""
    places: dict[str, str] = {}
    files = [_read(path, encyclopedia, places) for path in sorted(root.glob(TRAIN))]
    return [claim for claims in files for claim in claims], _read(root / TEST, encyclopedia, places)


def check_folder(root: Path) -> None:
    if not (root / TEST).exists() or not any(root.glob(TRAIN)):
        raise InputError(f"{root} must be a folder that holds {TEST} and {TRAIN}.")


def _read(path: Path, encyclopedia: Encyclopedia, places: dict[str, str]) -> list[Claim]:
    """`places` says where each id was met."""
    claims = []
    for place, line in read_lines(path, _Line):
        claim = Claim(str(line.id), line.ab_domain.strip(), line.claim.strip(), as_label(line.label), encyclopedia)
        if claim.label not in LABELS:
            raise InputError(f"{place}: the label {line.label!r:.80} is not one of {', '.join(LABELS)}.")
        if not (claim.text and claim.domain):
            raise InputError(f"{place}: `claim` and `ab_domain` must not be blank.")
        checks.text(claim.text, f"{place}: the claim")
        checks.name(claim.domain, f"{place}: `ab_domain`")
        if places.setdefault(claim.id, place) != place:
            raise InputError(f"{place}: the id {claim.id} is also in {places[claim.id]}.")
        claims.append(claim)
    if not claims:
        raise InputError(f"{path} holds no claims.")
    return claims
