"""The positive class, in a cell of its own: the list of labels may be sorted without moving it."""

from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.analyses.codes import labelled
from sheetgen.analyses.inputs import label_cell, order_check
from sheetgen.analyses.section import Check
from sheetgen.live.formula.expression import Axis, Ref, Source, given, index, let
from sheetgen.live.formula.functions import COUNTIF, SUMPRODUCT
from sheetgen.live.workbook.spec import Part
from sheetgen.live.workbook.tables import Column, caption, count, table
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories


class Positives:
    """The labels at `positions`. With a score for each class, each is positive in turn."""

    def __init__(self, categories: Categories, positions: Sequence[int]) -> None:
        self._categories, self._positions = categories, [*dict.fromkeys(positions)]
        self._axis = Axis("positive", len(self._positions))
        self.names = given("positives", [categories.values[k] for k in self._positions], self._axis)
        self.keys = labelled(categories, self.names, self.names).keys

    def pick(self, cells: Source, positions: Sequence[int], *along: Axis) -> Ref:
        """Of `names` or `keys`, those of the labels at `positions`."""
        return cells.at(self._axis, index([*map(self._positions.index, positions)], *along))

    def settings(self) -> tuple[list[Part], list[Check]]:
        if not self._positions:
            return [], []
        categories, title = self._categories, t("classifier.settings.positive")
        names = replace(label_cell(self.names, categories), align="left", defined_name="positives")
        listed = let("listed", COUNTIF(categories.keys.whole(), self.keys))
        columns = [
            Column(t("labels.label"), names),
            Column(t("labels.code"), count(self.keys)) if categories.coded else None,
            Column(t("classifier.settings.listed"), count(listed)),
        ]
        checks = [Check("classifier_positive", SUMPRODUCT(listed.whole().ne(1) * 1))]
        if self._axis.size > 1:
            checks.append(order_check(self.names, "classifier_order"))
        return [caption(title), table(self._axis, columns)], checks
