"""Wilson's (1927) interval for a proportion."""

from typing import NamedTuple

from sheetgen.live.formula.expression import Block, Expr
from sheetgen.live.formula.functions import ISTEXT, MAX, MIN, SQRT
from sheetgen.statistics.undefined import Guard, Measure, measure


class Interval(NamedTuple):
    value: Measure
    low: Measure
    high: Measure


def bounded(value: Measure, low: Expr, high: Expr, *guards: Guard, why: Block) -> Interval:
    ends = {"low": low, "high": high}
    return Interval(value, *(measure(f"{value.name}_{k}", ends[k], *guards, why=why) for k in ends))


def wilson(p: Measure, n: Expr, z: Expr) -> Interval:
    """`p` is a share of `n` items."""
    centre, margin = n * p + z**2 / 2, z * SQRT(n * p * (1 - p) + z**2 / 4)
    low, high = MAX((centre - margin) / (n + z**2), 0), MIN((centre + margin) / (n + z**2), 1)
    return bounded(p, low, high, Guard(ISTEXT(p), "no_interval"), why=p.why)
