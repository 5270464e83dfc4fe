"""Tests anyone's reader against the contract in `memco.reading.forms`, on episodes that they give it.

`sample` runs the reader, and checks the types of its `values`. `laws`, `privacy` and `learning` are the other checks.
"""

from collections.abc import Iterable

from memco import checks
from memco.conformance import laws, privacy
from memco.conformance.faults import Fault
from memco.conformance.learning import learns
from memco.conformance.sample import Sample
from memco.episodes import StoredEpisode
from memco.errors import InputError, ReaderError
from memco.reading.forms import Reader

_CHECKS = (
    laws.studies_alike,
    laws.reads_alike,
    laws.ignores_rule_order,
    laws.adds_up_counts,
    laws.writes_back,
    laws.withholds_unbound,
    laws.offers_what_is_listed,
    privacy.keeps_names_out,
    privacy.keeps_instances_out,
    privacy.keeps_secrets_out,
    learns,
)


def check_reader(reader: Reader, episodes: Iterable[StoredEpisode], *, private: Iterable[str] = ()) -> None:
    """Raise a `ReaderError` that lists each way in which the reader breaks its contract, and how to mend it.

    `private` holds words of the episodes that must never be shared, such as people's names.
    """
    if not isinstance(episodes, Iterable):
        raise InputError(f"episodes must be a list, such as team.episodes(), not {type(episodes).__name__}.")
    given = [checks.episode(episode) for episode in episodes]
    if not any(episode.steps for episode in given):
        raise InputError("check_reader needs an episode with a step. Record some, and pass team.episodes().")
    if faults := _faults(reader, given, checks.strings(private, "private") or ()):
        report = "".join(f"\n- {fault}" for fault in faults)
        raise ReaderError(f"{type(reader).__name__} breaks the contract of a reader:{report}") from faults[0].__cause__


def _faults(reader: Reader, episodes: list[StoredEpisode], private: tuple[str, ...]) -> list[Fault]:
    """The first fault that each check finds. A reader that cannot be read with at all is checked no further."""
    try:
        sample = Sample(reader, episodes, private)
    except Fault as fault:
        return [fault]
    faults: dict[str, Fault] = {}
    for check in _CHECKS:
        try:
            check(sample)
        except Fault as fault:
            faults.setdefault(fault.remedy, fault)
    return list(faults.values())
