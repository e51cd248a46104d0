"""A derived column or row, or a turned table, never changes a figure without a question."""

import random
import statistics
from collections import Counter

import krippendorff
import numpy as np
import pytest
from data.saving import as_csv

from sheetgen import DoubtfulInput
from sheetgen.data.datasets.annotations import AnnotationOptions, read_annotations

NAMES = [
    "Ana",
    "Bilal",
    "Chloé",
    "Dmitri",
    "Eun",
    "Fatou",
    "Göran",
    "Hugo",
    "JS",
    "MK",
    "Li-Wei",
    "Oksana",
]
HEADERS = [
    lambda draw, k: [f"rater{n}" for n in range(1, k + 1)],
    lambda draw, k: [f"Obs {letter}" for letter in "ABCDEF"[:k]],
    lambda draw, k: [f"label_{name.lower()}" for name in draw.sample(NAMES[:8], k)],
    lambda draw, k: draw.sample(NAMES, k),
]
KINDS = {
    "words": lambda draw, true: true if draw.random() < 0.65 else draw.choice("MBAN"),
    "bits": lambda draw, true: true if draw.random() < 0.6 else draw.randint(0, 1),
    "stars": lambda draw, true: min(5, max(1, true + draw.choice([-2, -1, -1, 0, 0, 0, 0, 1, 1]))),
    "measures": lambda draw, true: round(true + draw.gauss(0, 3), 1),
}
TRUTHS = {
    "words": lambda draw: draw.choice("MBAN"),
    "bits": lambda draw: draw.randint(0, 1),
    "stars": lambda draw: draw.randint(1, 5),
    "measures": lambda draw: draw.gauss(50, 10),
}
COLUMNS = {
    "majority": lambda row: Counter(row).most_common(1)[0][0],
    "match": lambda row: int(len(set(row)) == 1),
    "sum": lambda row: round(sum(row), 6),
    "mean": lambda row: round(statistics.mean(row), 2),
    "deviation": lambda row: round(statistics.stdev(row), 3),
    "difference": lambda row: round(row[0] - row[1], 6),
}
ROWS = {name: COLUMNS[name] for name in ("sum", "mean", "deviation")}


class Clean:
    """A random table of annotators who mostly agree, and Krippendorff's alpha of it."""

    def __init__(self, seed, sizes=(12, 60), kinds=tuple(KINDS)):
        self.draw = draw = random.Random(seed)
        kind, k = draw.choice(kinds), draw.randint(2, 5)
        truths = [TRUTHS[kind](draw) for _ in range(draw.randint(*sizes))]
        self.rows = [[KINDS[kind](draw, true) for _ in range(k)] for true in truths]
        self.headers = draw.choice(HEADERS)(draw, k)
        self.scale = "interval" if kind == "measures" else None
        self.is_numeric = kind != "words"
        self.id_header, pattern = draw.choice([("id", "{}"), ("essay", "e{}"), ("Fiche", "{}")])
        self.ids = [pattern.format(n) for n in range(1, len(truths) + 1)]
        codes = [[ord(x) if kind == "words" else x for x in row] for row in self.rows]
        self.alpha = self.alpha_of(np.array(codes, float))

    def alpha_of(self, values):
        if self.scale:  # the closed form, since the peer needs gigabytes for distinct values
            return 1 - values.var(axis=1, ddof=1).mean() / values.var(ddof=1)
        return krippendorff.alpha(values.T, level_of_measurement="nominal")

    def grid(self):
        body = ([name, *row] for name, row in zip(self.ids, self.rows, strict=True))
        return [[self.id_header, *self.headers], *body]

    def outcome(self, grid, **options):
        """A question must offer the right reading."""
        try:
            data = read_annotations([as_csv(grid)], AnnotationOptions(scale=self.scale, **options))
        except DoubtfulInput as doubt:
            offered = (self.outcome(grid, **reading.options) for reading in doubt.readings)
            return "asked" if "right" in offered else "misled"
        values = np.array(data.labels if self.is_numeric else range(len(data.labels)), float)
        found = self.alpha_of(values[data.votes.codes])
        return "right" if found == pytest.approx(self.alpha) else "wrong"


@pytest.mark.thorough
def test_clean_tables_are_almost_never_asked_about():
    tables = [Clean(seed, sizes=(5, 60)) for seed in range(200)]
    outcomes = Counter(table.outcome(table.grid()) for table in tables)
    assert outcomes["wrong"] == 0
    assert outcomes["right"] >= 196


@pytest.mark.thorough
@pytest.mark.parametrize("name", COLUMNS)
def test_a_derived_column(name):
    kinds = tuple(KINDS)[: 3 if name in ("majority", "match") else None]
    for seed in range(25):
        # Under a header that says nothing, a majority takes many disagreements to show.
        sizes = (90, 120) if name == "majority" else (20, 60)
        table = Clean(seed, sizes, kinds if name in ("majority", "match") else kinds[1:])
        header = table.draw.choice([name, "Wynik", "Zoltan"])
        added = [header, *map(COLUMNS[name], table.rows)]
        at = table.draw.choice([1, 9, 9])
        grid = [[*row[:at], x, *row[at:]] for row, x in zip(table.grid(), added, strict=True)]
        if name == "majority" and len(table.headers) == 2:
            continue  # a copy of the first annotator
        assert table.outcome(grid) in ("right", "asked"), (seed, grid[:3])


@pytest.mark.parametrize("name", ROWS)
def test_a_derived_row(name):
    for seed in range(25):
        table = Clean(seed, kinds=("bits", "stars", "measures"))
        title = table.draw.choice(["Total", "", "Yhteensä", str(len(table.ids) + 1)])
        grid = [*table.grid(), [title, *map(ROWS[name], zip(*table.rows, strict=True))]]
        assert table.outcome(grid) in ("right", "asked"), (seed, grid[-2:])


@pytest.mark.thorough
def test_a_turned_table():
    for seed in range(40):
        table = Clean(seed, sizes=(6, 40))
        grid = list(zip(*table.grid(), strict=True))
        assert table.outcome(grid) in ("right", "asked"), (seed, grid[0])
