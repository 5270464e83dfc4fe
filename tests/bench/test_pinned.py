"""Users' caches of replies are found by request, so a changed prompt makes them pay again.

The model plays alone here, so that nothing depends on the learner.
"""

import pytest
from recording import command

from memco.digests import digest


@pytest.mark.parametrize(
    ("benchmark", "constraint", "pinned"),
    [
        ("alfworld", "none", "418eb296bfd86aaa"),
        ("alfworld", "grammar", "5f15029407fcf328"),
        ("pddl", "none", "3fab01632bdb8942"),
        ("pddl", "schema", "52965902665191c4"),
    ],
)
def test_requests_and_figures_stay_byte_for_byte(shared_data, server, benchmark, constraint, pinned):
    options = ["--data", shared_data / benchmark, "--policy", "tiny", "--arm", "alone", "--constrain", constraint]
    options += ["--games", 1, "--steps", 4, "--seeds", 41, "--workers", 1]
    printed = [command("bench", benchmark, *options, *more).out for more in ([], ["--json"])]
    assert all(printed) and digest([server.requests, printed]) == pinned
