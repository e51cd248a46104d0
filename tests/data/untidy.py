"""Two annotators' ratings, and the first reading on offer for a table of them."""

from data.saving import as_csv
from sklearn.metrics import cohen_kappa_score

import sheetgen
from sheetgen import DoubtfulInput

A = [1, 2, 3, 3, 2, 1, 4, 1, 2, 4, 3, 1, 2, 4]
B = [1, 2, 3, 2, 2, 2, 4, 1, 3, 4, 3, 1, 1, 4]
IDS = list(range(1, len(A) + 1))
KAPPA = cohen_kappa_score(A, B)
NOISE = [2, 1, 1, 2, 2, 1, 1, 2, 1, 2, 1, 1, 2, 2]
WORD = dict(enumerate(["none", "low", "mid", "high", "top"]))
ROWS = [["id", "Ana", "Ben"], *map(list, zip(IDS, A, B, strict=True))]


def columns(**named):
    return [list(named), *zip(*named.values(), strict=True)]


def outcome(rows, command=sheetgen.agreement, **options):
    """The report, and the options that had to be added."""
    content = rows if isinstance(rows, bytes) else as_csv(rows)
    try:
        return command(content, write=False, **options), {}
    except DoubtfulInput as doubt:
        added = doubt.readings[0].options
        return command(content, write=False, **options | added), added


def value(report, name):
    return next(f.value for f in report.figures if f.name == name and f.label is None)


def crosstab(names=WORD, times=1):
    counts = [
        [times * sum(p == (a, b) for p in zip(A, B, strict=True)) for b in range(1, 5)]
        for a in range(1, 5)
    ]
    return [
        ["A \\ B", *(names[n] for n in range(1, 5))],
        *([names[n], *r] for n, r in enumerate(counts, 1)),
    ]
