"""The spreadsheet functions that distances between items need."""

import numpy as np

from sheetgen.live.formula.cells import Values, numbers
from sheetgen.live.formula.functions import COUNT, LARGE, declare
from sheetgen.live.formula.signatures import INEXACT, Takes


@declare(Takes.RANGE, Takes.RANGE)
def SUMXMY2(first: Values, second: Values) -> Values:
    """Excel passes over gaps, and LibreOffice does not."""
    gaps = numbers(first, empty=np.nan) - numbers(second, empty=np.nan)
    return np.asarray((gaps**2).sum(axis=-1))


@declare(Takes.RANGE, gives=INEXACT)
def MEDIAN(cells: Values) -> Values:
    middle = (COUNT.compute(cells)[..., np.newaxis] + 1) / 2
    above, below = (LARGE.compute(cells, rank(middle)) for rank in (np.floor, np.ceil))
    return np.asarray((above + below) / 2)
