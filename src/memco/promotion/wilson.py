"""The one-sided Wilson lower bound."""

from functools import lru_cache
from math import inf, sqrt
from numbers import Real

from memco.errors import InputError


def wilson_lower_bound(support: float, against: float, alpha: float = 0.05) -> float:
    """The support rate that the votes vouch for with confidence 1 - alpha, and 0 with no votes.

    >>> round(wilson_lower_bound(3, 1), 6)
    0.356168
    """
    given = support, against, alpha
    if not (all(isinstance(each, Real) and 0 <= float(each) < inf for each in given) and 0 < alpha < 1):
        raise InputError(f"Votes are numbers that cannot be negative, and alpha lies between 0 and 1: got {given}.")
    return lower_bound(support, against, alpha)


@lru_cache(maxsize=4096)
def lower_bound(support: float, against: float, alpha: float = 0.05) -> float:
    """The same for votes that need no checking."""
    from statistics import NormalDist  # slow to import

    if not support:
        return 0.0
    votes, z = support + against, -NormalDist().inv_cdf(alpha)
    return (support + z * z / 2 - z * sqrt(support * against / votes + z * z / 4)) / (votes + z * z)
