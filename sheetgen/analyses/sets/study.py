"""Sets of labels as blocks, and the counts that their analyses share."""

from functools import cached_property

import numpy as np

from sheetgen.analyses import size
from sheetgen.analyses.catalogue import SETS, Catalogue, Fact
from sheetgen.analyses.common import Common
from sheetgen.analyses.inputs import annotator_headers, headed, uncompleted
from sheetgen.analyses.study import Study
from sheetgen.data.limits import MAX_GRID, guard_size
from sheetgen.data.model import GAP, Annotations, Codes, Panel, Tally
from sheetgen.live.formula.expression import Axis, Block, Words, given, let, numbered
from sheetgen.statistics.axes import Crossed
from sheetgen.statistics.categories import Categories, Heading
from sheetgen.statistics.sets import SplitSets, WholeSets


class SetStudy(Study):
    def __init__(self, data: Annotations, common: Common, catalogue: Catalogue = SETS) -> None:
        assert data.sets and not isinstance(data.votes, Tally)
        self.data, self.common, self.separator = data, common, data.sets.separator
        self.items, self.item, self.standards = common.items, common.items.axis, common.standards
        self.categories = Categories(data.sets.labels, coded=True)
        self.label = self.categories.axis
        self.is_panel = isinstance(data.votes, Panel)
        headers = annotator_headers(data.votes)
        self.annotator = headed("annotator", headers)
        self.header, self.cells = self._inputs(headers, data.votes.codes, self.annotator)
        self.gold = self._inputs([data.gold.header], data.gold.codes) if data.gold else None

        n, width = self.item.size, self.annotator.size
        self.answers = Crossed(self.item, self.annotator)
        row = self.answers.axis
        places = size.set_places(max(map(len, data.sets.members)), self.label.size)
        guard_size("--multi-label", "grid", n * self.label.size, MAX_GRID)
        guard_size("--multi-label", "votes", row.size * places, MAX_GRID)
        self._places = numbered("places", Axis("place", places))
        answered = self.answers.along(self.cells)
        self.split = SplitSets(answered, Words(self.separator), self._places, self.categories)

        self.distinct = len(np.setdiff1d(data.votes.codes, [GAP]))
        spare_cells = (n - len(data.items.cells)) * width
        self.room = min(size.set_rows(self.distinct, spare_cells), row.size)
        self.room = min(self.room, 2**self.label.size)
        facts: dict[Fact, object] = {
            "several": width > 1,
            "gold": self.gold,
            "few_sets": size.compares_sets(self.distinct, row.size * width),
        }
        super().__init__(catalogue, facts)
        self.evaluator = common.evaluator

    def _inputs(self, headers: list[str], codes: Codes, *across: Axis) -> tuple[Block, Block]:
        titles = [uncompleted(self.common.title(h), self.categories.values) for h in headers]
        cells = self.items.coded("sets", codes, self.data.labels, *across)
        return given("headers", titles, *across), cells

    @cached_property
    def whole(self) -> WholeSets:
        keys, bands = self.count_heading.keys, self.standards.kappa_bands
        return WholeSets(self.split, self.answers, keys, bands)

    @cached_property
    def count_heading(self) -> Heading:
        return self.categories.heading(self.label)

    @cached_property
    def gold_split(self) -> SplitSets:
        assert self.gold
        places = let("places", self._places)
        return SplitSets(self.gold[1], Words(self.separator), places, self.categories)

    @cached_property
    def numbers(self) -> Block:
        """Of the annotators, which formulas can count whatever their names."""
        return given("numbers", self.answers.parts[self.annotator].positions + 1, self.answers.axis)
