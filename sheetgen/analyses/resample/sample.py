"""The inputs of a resampling workbook, and the steps that every method takes on them."""

from collections.abc import Sequence

import numpy as np

from sheetgen.analyses.codes import labelled, numbers_of
from sheetgen.analyses.inputs import ItemRows
from sheetgen.data.datasets.features import Examples
from sheetgen.data.tables.table import unique_names
from sheetgen.live.formula.expression import Axis, Block, Source, Words, given, let
from sheetgen.live.formula.functions import (
    ABS,
    AND,
    COUNT,
    COUNTA,
    COUNTIF,
    IF,
    IFERROR,
    INDEX,
    MATCH,
    ROWS,
    SUM,
    SUMPRODUCT,
    N,
)
from sheetgen.live.workbook.spec import Cell, Number
from sheetgen.live.workbook.tables import Column, working
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories, Labelled
from sheetgen.statistics.nearest_mean import Ties
from sheetgen.statistics.undefined import Guard

LEFT_OUT = Words("–")  # in place of a class; a class of that name would be counted by its code


class Numbered:
    """A column of labels, and each cell's position in their list: 0 if empty or unknown."""

    def __init__(self, categories: Categories, header: str, cells: Block) -> None:
        self.categories = categories
        self.column: Labelled = labelled(categories, given("header", header), cells)
        names = categories.names.whole()
        self.numbers = numbers_of(categories)
        if categories.coded:
            position = IFERROR(MATCH(N(self.column.keys), self.numbers.whole(), 0), 0)
        elif any(isinstance(label, str) for label in categories.values):
            # MATCH would take a typed ? or * for a pattern.
            found = SUMPRODUCT(names.eq(cells) * self.numbers.whole())
            position = IF(cells.eq(""), 0, found)
        else:
            position = IF(cells.eq(""), 0, IFERROR(MATCH(cells * 1, names, 0), 0))
        self.positions = let("positions", position)
        unknown = COUNTA(cells.whole()) - COUNTIF(self.positions.whole(), ">0")
        self.unknown = let("unknown labels", unknown)


class Sample:
    def __init__(self, data: Examples, *, with_margins: bool) -> None:
        self.data = data
        self.items = items = ItemRows(data.items, data.carried, 0)
        self.item = item = items.axis
        self.feature = feature = Axis("feature", len(data.features))
        self.headers = given("feature names", data.features, feature)
        self.features = features = items.measured("features", data.values, feature)
        self.columns = features.over(item)
        self.not_numbers = let("text features", COUNTA(features.whole()) - COUNT(features.whole()))
        is_small = np.nanmax(np.abs(data.values)) < 0.1  # three decimals would show nothing
        self.digits = Number.GENERAL if is_small else Number.DECIMAL
        self.ties = Ties(features, item, feature)
        self.margins = self.ties.margins if with_margins else None

        self.classes = classes = Categories(data.classes)
        self.label = classes.axis
        gold = items.coded("classes", data.gold.codes, classes.values)
        self.gold = Numbered(classes, data.gold.header, gold)
        position = self.gold.positions
        complete = AND(position > 0, COUNT(features.over(feature)).eq(feature.size))
        key = INDEX(classes.keys.whole(), position)
        self.truth = let("classes used", IF(complete, key, LEFT_OUT))
        self.sizes = let("class sizes", COUNTIF(self.truth.whole(), classes.keys))
        self.complete = let("complete items", SUM(self.sizes.whole()))
        self.present = let("classes present", COUNTIF(self.sizes.whole(), ">0"))
        # A row inserted in the data would pair each class with another item's features.
        self.shift = let("rows inserted", ABS(ROWS(self.truth.whole()) - ROWS(items.names.whole())))
        self.guards = [
            Guard(self.shift > 0, "row_inserted"),
            Guard(self.not_numbers > 0, "text_feature"),
            Guard(self.gold.unknown > 0, "unknown_class"),
        ]

        folds = Categories(data.fold_names)
        header = data.fold_header or t("resample.fold")
        self.fold = Numbered(folds, header, items.coded("folds", data.folds, folds.values))

        self.group = None
        if groups := data.groups:
            group_names = Categories(groups.names)
            cells = items.coded("groups", groups.codes, group_names.values)
            self.group = Numbered(group_names, groups.header, cells)

        sets = t("partitions.train"), t("partitions.test")
        self.train, self.test = map(Words, sets)
        self.set_names = Categories(sets)
        self.sets = items.coded("sets", data.held_out.astype(np.int32), sets)
        typed = self.sets.whole()
        known = COUNTIF(typed, self.train) + COUNTIF(typed, self.test)
        self.unknown_sets = let("unknown sets", COUNTA(typed) - known)

        self.draw = rounds_axis(range(1, data.draws.shape[1] + 1))
        self.draws = items.block("draws", data.draws, self.draw)
        typed = self.draws.whole()
        self.bad_draws = let("bad draws", COUNTA(typed) - COUNT(typed) + COUNTIF(typed, "<0"))

    def by_feature(self, means: Block, above: Sequence[Cell] = ()) -> Column:
        return Column(self.headers.ref, working(means, self.digits), self.feature, above)

    def inputs(self) -> dict[str, Source]:
        """The cells of each input column. Those that we add take a name that no other has."""
        data = self.data
        own = [
            *data.features,
            data.gold.header,
            *filter(None, [data.groups.header if data.groups else None, data.fold_header]),
        ]
        drawn = (f"bootstrap_{number + 1}" for number in range(self.draw.size))
        added = [*["fold"] * (not data.fold_header), "holdout", *drawn]
        columns = [
            *(self.features.at(self.feature, k) for k in range(self.feature.size)),
            self.gold.column.cells,
            *([self.group.column.cells] if self.group else []),
            self.fold.column.cells,
            self.sets,
            *(self.draws.at(self.draw, k) for k in range(self.draw.size)),
        ]
        names = unique_names([*own, *added])
        return {name: cells.whole() for name, cells in zip(names, columns, strict=True)}


def rounds_axis(names: Sequence[object]) -> Axis:
    return Axis("round", len(names), [{"fold": str(name)} for name in names])
