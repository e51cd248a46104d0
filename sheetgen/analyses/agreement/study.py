"""The inputs of an agreement workbook as blocks, and the counts that its analyses share."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec import Struct

from sheetgen.analyses import size
from sheetgen.analyses.catalogue import AGREEMENT, Catalogue, Fact
from sheetgen.analyses.codes import labelled
from sheetgen.analyses.common import Common, Standards
from sheetgen.analyses.inputs import annotator_headers, headed, uncompleted
from sheetgen.analyses.study import Study
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.data.limits import MAX_GRID, guard_size
from sheetgen.data.model import Annotations, Codes, Crowd, Judges, Label, Panel, Scale, Tally
from sheetgen.errors import InputError
from sheetgen.live.formula.expression import Axis, Block, Expr, Words, given, let
from sheetgen.live.formula.functions import COUNTIF, SUBSTITUTE, SUMIF
from sheetgen.locales import t
from sheetgen.statistics.axes import Pairs
from sheetgen.statistics.categories import Categories, Heading, Labelled
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.contingency import Contingency
from sheetgen.statistics.fleiss import Fleiss
from sheetgen.statistics.kappa import Cohen, TwoRaterFleiss
from sheetgen.statistics.measurements import Ratings
from sheetgen.statistics.readings import Bands, decimal, sentence

_NUMERIC = ("interval", "ratio")
_LARGEST_RATING = 1e99
_MOST_ZEROS = 6


class Pairing(Struct, frozen=True, dict=True):
    """Tables of two raters: each annotator with the gold, or annotators in pairs."""

    tables: Contingency
    names: Expr
    bands: Bands
    gold: tuple[str, ...]  # its header, which a kappa against it is also `of`

    @property
    def axis(self) -> Axis | None:
        return self.tables.each

    @property
    def title(self) -> str:
        return t("terms.annotator" if self.gold else "terms.pair")

    @cached_property
    def cohen(self) -> Cohen:
        return Cohen(self.tables, self.bands)

    @cached_property
    def fleiss(self) -> TwoRaterFleiss:
        return TwoRaterFleiss(self.tables, self.bands)


class PairedColumns(Pairing, frozen=True):
    first: Labelled
    second: Labelled

    @property
    def axis(self) -> Axis:
        assert self.tables.each
        return self.tables.each


class AgreementStudy(Study):
    """What the analyses read, whatever the shape of the data."""

    scale: Scale
    values: Sequence[Label]  # the labels, or the distinct measurements
    categories: Categories
    label: Axis
    standards: Standards
    pairings: Sequence[Pairing]  # those that get Cohen's kappa

    @property
    def kappa_bands(self) -> Bands:
        return self.standards.kappa_bands

    @property
    def confidence(self) -> Confidence:
        return self.standards.confidence

    @cached_property
    def _power(self) -> int:
        numbers = [x for x in self.values if not isinstance(x, str)] or [0]
        return math.floor(math.log10(max(numbers) - min(numbers) or 1))

    def amount(self, value: Expr) -> Expr:
        """A figure in the ratings' own unit as text, with digits that suit their span."""
        power = self._power
        if abs(power) > _MOST_ZEROS:
            return decimal(value / 10.0**power, 3) & Words(f" × 10^{power}")
        # A line may break after a hyphen.
        return SUBSTITUTE(decimal(value, max(2, 2 - power)), Words("-"), Words("−"))

    @staticmethod
    def guard_ratings(values: Sequence[Label], scale: Scale) -> None:
        """Their squares must not overflow."""
        if scale in _NUMERIC and any(abs(float(value)) > _LARGEST_RATING for value in values):
            raise InputError(t("scales.huge", scale=scale, limit=f"{_LARGEST_RATING:g}"))


class TableStudy(AgreementStudy):
    """One rater's labels against another's, as counts."""

    def __init__(self, matrix: Matrix, scale: Scale, parts: Collection[str]) -> None:
        self.guard_ratings(matrix.labels, scale)
        self.scale, self.values, self.standards = scale, matrix.labels, Standards()
        self.categories = categories = Categories(matrix.labels)
        self.label = categories.axis
        counts = given("counts", matrix.counts, self.label, categories.twin)
        tables = Contingency(categories, lambda *_: counts, None)
        self.pair = Pairing(tables, sentence("crosstab.pair"), self.kappa_bands, ())
        facts: dict[Fact, object] = {"ordered": scale != "nominal", "ratings": scale in _NUMERIC}
        super().__init__(
            AGREEMENT, {**facts, "table": True, "labels": True, "several": True}, parts
        )
        self.pairings = [self.pair] if self.has("cohen") else []


class ItemStudy(AgreementStudy):
    def __init__(
        self,
        data: Annotations,
        parts: Collection[str],
        common: Common,
        catalogue: Catalogue = AGREEMENT,
    ) -> None:
        self.guard_ratings(data.labels, data.scale)
        self.data, self.scale, self.values = data, data.scale, data.labels
        self.common = common
        self.items, self.standards = common.items, common.standards
        self.item = self.items.axis
        self.categories = Categories(data.labels if data.categorical else ())
        self.label = self.categories.axis
        guard_size("--spare-rows", "grid", self.item.size * self.label.size, MAX_GRID)

        self.given: Labelled | Block  # label cells, or a table of counts
        self.panel = data.votes if isinstance(data.votes, Panel) else None
        if isinstance(data.votes, Tally):
            self.annotator = Axis("annotator", 0)
            self.given = self.items.block("counts", data.votes.counts, self.label)
        else:
            headers = annotator_headers(data.votes)
            self.annotator = headed("annotator", headers)
            self.given = self._labelled(headers, data.votes.codes, self.annotator)
        self.votes = self.given if isinstance(self.given, Labelled) else None
        self.gold = self._labelled([data.gold.header], data.gold.codes) if data.gold else None
        self.judge = Axis("judge", 0)
        self.judges = self._judges(data.judges) if data.judges else None
        self.label_columns = [column for column in (self.votes, self.gold) if column]
        self.with_gold, self.pairs = self._with_gold(), self._pairs()

        facts: dict[Fact, object] = {
            "items": True,
            "cells": self.votes,
            "labels": data.categorical,
            "ordered": data.scale != "nominal",
            "several": self.annotator.size != 1,
            "ratings": self.votes and data.scale in _NUMERIC,
            "panel": self.panel,
            "judges": data.judges,
            "workers": isinstance(data.votes, Crowd) and data.votes.worker_codes is not None,
            "gold": self.gold,
            "each_with_gold": self.with_gold,
            "pooled": self.gold and not self.with_gold,
        }
        super().__init__(catalogue, facts, parts)
        self.evaluator = common.evaluator
        self.pairings = [*filter(None, [self.with_gold, self.pairs])] if self.has("cohen") else []

    def _labelled(self, headers: Sequence[str], codes: Codes, *across: Axis) -> Labelled:
        values = self.categories.values if self.data.categorical else self.data.labels
        cells = self.items.coded("labels", codes, values, *across)
        labels, columns = self.categories.values, codes.reshape(len(codes), len(headers)).T
        # A label that its column already holds is typed without trouble.
        held = (set(column.tolist()) for column in columns)
        unused = ([label for k, label in enumerate(labels) if k not in own] for own in held)
        shown = list(map(uncompleted, map(self.common.title, headers), unused))
        return labelled(self.categories, given("headers", shown, *across), cells)

    def _judges(self, judges: Judges) -> Labelled:
        """Their cells may hold answers that are not among the labels."""
        self.judge = headed("judge", judges.names)
        answers = [*map(str, judges.answers)] if self.categories.coded else judges.answers
        cells = self.items.coded("answers", judges.codes, answers, self.judge)
        headers = [uncompleted(name, self.categories.values) for name in judges.names]
        return labelled(self.categories, given("headers", headers, self.judge), cells)

    def _with_gold(self) -> PairedColumns | None:
        if not (self.panel and self.votes and self.gold and self.data.gold):
            return None
        return self._paired(self.annotator, self.votes, self.gold, self.data.gold.header)

    def _pairs(self) -> PairedColumns | None:
        annotators = self.annotator.size
        if not (self.panel and self.votes and annotators > 1 and size.pairs_annotators(annotators)):
            return None
        pairs, votes = Pairs(self.annotator), self.votes
        sides = map(Labelled, *map(pairs.both, (votes.header, votes.cells, votes.keys)))
        return self._paired(pairs.axis, next(sides), next(sides))

    def _paired(
        self, axis: Axis, first: Labelled, second: Labelled, *gold: str
    ) -> PairedColumns | None:
        if not size.has_tables(axis.size, self.label.size):
            return None
        columns = first.keys.over(self.item), second.keys.over(self.item)
        tables = Contingency.of(*columns, self.categories, axis)
        names = first.header.ref if gold else first.header & " – " & second.header
        return PairedColumns(tables, names, self.kappa_bands, gold, first, second)

    @cached_property
    def pooled(self) -> Contingency | None:
        """All labels against the gold in one table, where annotators get no table each."""
        if not self.gold or self.with_gold:
            return None
        gold, n_ij = self.gold.keys.over(self.item), self.fleiss.n_ij.over(self.item)
        return Contingency(self.categories, lambda _, column: SUMIF(gold, column, n_ij), None)

    @cached_property
    def count_heading(self) -> Heading:
        return self.categories.heading(self.label)

    @cached_property
    def fleiss(self) -> Fleiss:
        n_ij = self.given
        if isinstance(n_ij, Labelled):
            count = COUNTIF(n_ij.keys.over(self.annotator), self.count_heading.keys)
            n_ij = let("n_ij", count, self.item)
        return Fleiss(n_ij, self.item, self.label, self.kappa_bands)

    @cached_property
    def ratings(self) -> Ratings | None:
        if not (self.votes and self.scale in _NUMERIC):
            return None
        return Ratings(self.votes.cells.ref.block, self.item, self.annotator)

    def affords(self, width: int) -> bool:
        """Whether a table of the labels by `width` may run over all the items in each cell."""
        return size.sums_over_items(self.item.size, self.label.size * width)

    def notes(self, **applies: object) -> list[str]:
        """The texts of the `notes` that apply."""
        sizes = {axis.name + "s": axis.size for axis in (self.item, self.annotator, self.label)}
        return [
            t(f"notes.{key}", sheet=t("codes.name"), **sizes) for key, so in applies.items() if so
        ]
