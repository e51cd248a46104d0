"""The inputs of a workbook of spans as blocks, and the counts that its analyses share."""

from copy import copy
from itertools import combinations

import numpy as np
from msgspec import Struct

from sheetgen.analyses import size
from sheetgen.analyses.catalogue import SPANS, Fact
from sheetgen.analyses.codes import labelled
from sheetgen.analyses.inputs import ItemRows, headed, uncompleted
from sheetgen.analyses.study import Study
from sheetgen.data.cells import fold, shown
from sheetgen.data.datasets.spans.model import Spans
from sheetgen.data.model import TextColumn
from sheetgen.errors import InputError
from sheetgen.live.formula.expression import Axis, Cases, Expr, Words, given, index, let
from sheetgen.live.formula.functions import IF
from sheetgen.locales import t
from sheetgen.statistics.categories import Categories
from sheetgen.statistics.overlaps import Lenient, Overlaps
from sheetgen.statistics.spans import Marks, SpanPairs


class SpanPairing(Struct, frozen=True):
    """Annotators in pairs, or each with the gold."""

    exact: SpanPairs
    lenient: Lenient | None
    members: list[tuple[int, int]]
    first: Expr  # their names
    second: Expr
    gold: tuple[str, ...]  # its name, which a kappa against it is also `of`

    @property
    def axis(self) -> Axis:
        return self.exact.axis

    @property
    def names(self) -> Expr:
        return self.first if self.gold else self.first & " – " & self.second

    @property
    def title(self) -> str:
        return t("terms.annotator" if self.gold else "terms.pair")


class SpanStudy(Study):
    def __init__(self, data: Spans) -> None:
        self.data, self.types = data, Categories(data.types)
        names = TextColumn(t("spans.document"), [*map(shown, data.documents)])
        self.items = ItemRows(names, (), 0)
        self.extent, self.rater = self.items.axis, headed("rater", data.raters)
        self.contexts = self.items.block("contexts", [text or None for text in data.contexts])
        self.marks = self._marks()
        values = [*data.types, self.marks.unread.value]
        self.headers = given("headers", [uncompleted(x, values) for x in data.raters], self.rater)
        self.numbers = self.overlaps = None
        if data.overlaps:
            numbers = {extent: n for n, (extent, _) in reversed([*enumerate(data.overlaps, 1)])}
            self.numbers = self.items.block("numbers", [*map(numbers.get, range(self.extent.size))])
            self.overlaps = Overlaps(self.marks, data.overlaps, self.numbers)

        annotators = range(len(data.raters) - data.has_gold)
        pairs = [*combinations(annotators, 2)]
        if not size.pairs_annotators(len(annotators)):
            has_read = (data.codes != len(data.types)).astype(np.float32)
            shared = has_read.T @ has_read
            pairs = [pair for pair in pairs if shared[pair]]
        with_gold = [(one, len(annotators)) for one in annotators if data.has_gold]
        count = len(pairs + with_gold)
        sizes = {"pairs": count, "types": len(data.types), "extents": self.extent.size}
        if not size.affords_spans(**sizes):
            raise InputError(t("spans.input.too_many", **sizes))
        self.is_lenient = size.matches_overlaps(count, len(data.overlaps))
        self.pairs, self.with_gold = self._paired(pairs), self._paired(with_gold, data.raters[-1])
        self.pairings = [*filter(None, [self.with_gold, self.pairs])]
        facts: dict[Fact, object] = {"several": pairs, "gold": with_gold, "tokens": data.tokens}
        super().__init__(SPANS, facts)

    def _marks(self) -> Marks:
        unread = t("spans.unread")
        while fold(unread) in map(fold, self.data.types):
            unread += "-"
        cells = self.items.coded("types", self.data.codes, [*self.types.values, unread], self.rater)
        keys = labelled(self.types, cells, cells).keys.ref.block
        if isinstance(keys.content, Expr):
            keys = let(keys.name, IF(cells.eq(Words(unread)), "", keys.content))
        return Marks(self.extent, self.rater, cells, keys, self.types, Words(unread))

    def choices(self) -> Categories:
        """What a cell may hold: the types as they are listed, then the word for not read."""
        types, choices = self.types, copy(self.types)
        choices.axis = Axis("choice", types.axis.size + 1)
        options = [*types.names.whole().cells(), self.marks.unread]
        choices.names = let("choices", Cases(choices.axis, options))
        return choices

    def _paired(self, members: list[tuple[int, int]], *gold: str) -> SpanPairing | None:
        if not members:
            return None
        tags = [
            {"of": [self.data.raters[who] for who in pair[: 2 - len(gold)]]} for pair in members
        ]
        axis = Axis("pair", len(members), tags)
        first, second = (index(side, axis) for side in zip(*members, strict=True))
        exact = SpanPairs(self.marks, axis, first, second)
        lenient = Lenient(exact, self.overlaps) if self.is_lenient else None
        names = [self.headers.at(self.rater, who) for who in (first, second)]
        return SpanPairing(exact, lenient, members, names[0], names[1], gold)
