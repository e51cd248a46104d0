"""The spreadsheet functions that curves, folds and exact tests need."""

import math

import numpy as np

from sheetgen.live.formula.cells import Values, each, operands
from sheetgen.live.formula.functions import COUNT, DEVSQ, LARGE, declare
from sheetgen.live.formula.signatures import INEXACT, NUMBER, Takes, picked


@declare(Takes.RANGE, Takes.WHOLE, gives=picked)
def SMALL(cells: Values, rank: Values) -> Values:
    return LARGE.compute(cells, COUNT.compute(cells)[..., np.newaxis] + 1 - operands(rank))


@declare(Takes.NUMBER, gives=NUMBER)
def INT(value: Values) -> Values:
    return np.floor(operands(value))


@declare(Takes.LIST, gives=INEXACT)
def STDEV(cells: Values) -> Values:
    return np.asarray(np.sqrt(DEVSQ.compute(cells) / (COUNT.compute(cells) - 1)))


@declare(Takes.WHOLE, Takes.WHOLE, Takes.NUMBER, 1, gives=INEXACT)
def BINOMDIST(successes: Values, trials: Values, chance: Values, _cumulative: Values) -> Values:
    def at_most(k: float, n: float, p: float) -> float:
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

    return each(at_most, *map(operands, (successes, trials, chance))).astype(float)
