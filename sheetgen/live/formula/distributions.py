"""Quantiles and tails, for intervals and tests. SciPy's would triple a small build's time."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import count

import numpy as np

from sheetgen.live.formula.cells import Values, each, operands
from sheetgen.live.formula.expression import Function
from sheetgen.live.formula.signatures import INEXACT, Takes


def _normal(chance: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(chance) if 0 < chance < 1 else math.nan


def _student(both_tails: float, freedom: float) -> float:
    if not (0 < both_tails <= 1 and freedom >= 1):
        return math.nan
    whole = math.floor(freedom)
    # t² / freedom is the odds of a beta variable.
    return math.sqrt(whole) * math.exp(-_log_odds(both_tails, whole / 2, 0.5) / 2)


def _normal_tail(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


def _student_tails(t: float, freedom: float, _both: float) -> float:
    if not (t >= 0 and freedom >= 1):
        return math.nan
    whole = math.floor(freedom)
    if t == 0:
        return 1.0
    return math.exp(_log_chance(math.log(whole) - 2 * math.log(t), whole / 2, 0.5)[0])


def _beta(chance: float, a: float, b: float) -> float:
    if not (0 < chance < 1 and a > 0 and b > 0):
        return math.nan
    return math.exp(_log_share(_log_odds(chance, a, b)))


@lru_cache(maxsize=1024)
def _log_odds(chance: float, a: float, b: float) -> float:
    """Of a quantile of Beta(a, b), by Newton: the log of the chance is concave in them."""
    if chance > 0.5:
        return -_log_odds(1 - chance, b, a) if chance < 1 else math.inf
    odds = math.log(a / b)
    for _ in range(200):
        log_chance, log_density = _log_chance(odds, a, b)
        step = (log_chance - math.log(chance)) * math.exp(log_chance - log_density)
        odds -= step
        if abs(step) < 1e-10:
            break
    return odds


def _log_chance(odds: float, a: float, b: float) -> tuple[float, float]:
    """That the log odds of Beta(a, b) are at most `odds`; and the log of their density there."""
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    log_x, log_rest = _log_share(odds), _log_share(-odds)
    log_density = a * log_x + b * log_rest - log_beta
    if (x := math.exp(log_x)) < (a + 1) / (a + b + 2):
        return log_density + math.log(_fraction(x, a, b)), log_density
    return math.log1p(-math.exp(log_density) * _fraction(math.exp(log_rest), b, a)), log_density


def _log_share(log_odds: float) -> float:
    return min(log_odds, 0) - math.log1p(math.exp(-abs(log_odds)))


def _fraction(x: float, a: float, b: float) -> float:
    """The incomplete beta function over x^a (1-x)^b / B(a, b), by Lentz's continued fraction."""
    total, above, below = 1.0, 1.0, 0.0
    for n in count(1):
        m = n // 2
        factor = -(a + m) * (a + b + m) if n % 2 else m * (b - m)
        term = factor * x / ((a + n - 1) * (a + n))
        above, below = 1 + term / above or 1e-300, 1 / (1 + term * below or 1e-300)
        total *= above * below
        if n % 2 and abs(above * below - 1) < 1e-15:
            break
    return 1 / (a * total)


def _binomial(k: float, n: float, p: float, _cumulative: float) -> float:
    if not (0 <= k <= n and 0 <= p <= 1):
        return math.nan
    if p in (0, 1):
        return float(p == 0 or int(k) == int(n))
    n = int(n)

    # By logarithms, since 0.5 ** 2000 is 0 as a float.
    def term(i: int) -> float:
        ways = math.lgamma(n + 1) - math.lgamma(i + 1) - math.lgamma(n - i + 1)
        return math.exp(ways + i * math.log(p) + (n - i) * math.log(1 - p))

    return math.fsum(map(term, range(int(k) + 1)))


def _function(name: str, one: Callable[..., float], *takes: Takes | int) -> Function:
    def compute(*values: Values) -> Values:
        return each(one, *map(operands, values)).astype(np.float64)

    return Function(name, compute, takes, INEXACT)


NORMSINV = _function("NORMSINV", _normal, Takes.NUMBER)
NORMSDIST = _function("NORMSDIST", _normal_tail, Takes.NUMBER)
TINV = _function("TINV", _student, Takes.NUMBER, Takes.NUMBER)
TDIST = _function("TDIST", _student_tails, Takes.NUMBER, Takes.NUMBER, 2)
BETAINV = _function("BETAINV", _beta, Takes.NUMBER, Takes.NUMBER, Takes.NUMBER)
BINOMDIST = _function("BINOMDIST", _binomial, Takes.WHOLE, Takes.WHOLE, Takes.NUMBER, 1)
