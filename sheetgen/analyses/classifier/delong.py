"""DeLong's paired test of each pair of ROC curves."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from sheetgen.analyses import size
from sheetgen.analyses.classifier.cells import bounds
from sheetgen.analyses.classifier.study import ClassifierStudy, ScoreModels
from sheetgen.analyses.section import Check, Section, publish, sheet
from sheetgen.analyses.study import Contribution, shared
from sheetgen.live.formula.expression import Expr, firm, let
from sheetgen.live.formula.functions import COUNTA, IF, ISNUMBER, SUM
from sheetgen.live.workbook.spec import Beside, Grid, Number, Part, Role, Row
from sheetgen.live.workbook.tables import Column, caption, count, name, note, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.axes import Pairs
from sheetgen.statistics.delong import Counting, DeLong, Placed, Ranking
from sheetgen.statistics.readings import decimal, p_in_words, sentence
from sheetgen.statistics.undefined import Guard, explain


class _Comparison:
    """Each pair is counted anew on its shared items, unless `counting` is None."""

    def __init__(self, study: ClassifierStudy, models: ScoreModels, counting: Counting | None):
        self.confidence, self._models, self._counting = study.confidence, models, counting
        pairs = Pairs(models.model)
        self.pair = pairs.axis
        self.first, self.second = pairs.both(models.of_model(models.headers))
        self.rankings = [Ranking(models.scored, models.roc, k) for k in range(models.model.size)]
        # What each curve is placed on, by the other curve of the pair.
        self.placed: list[dict[int, Placed]] = [{} for _ in self.rankings]
        if counting:
            for a, b in pairs.members:
                common = self.rankings[a].sides(self.rankings[b])
                for own, other in ((a, b), (b, a)):
                    self.placed[own][other] = self.rankings[own].on(common, counting)
            placed = [(self.placed[a][b], self.placed[b][a]) for a, b in pairs.members]
        else:
            self.placed = [{k: ranking.on_own_items()} for k, ranking in enumerate(self.rankings)]
            placed = [(self.placed[a][a], self.placed[b][b]) for a, b in pairs.members]
        strays = models.roc.areas.strays
        sides = pairs.both(models.of_model(strays)) if strays else []
        stale = [Guard(cells > 0, "off_thresholds") for cells in sides]
        self.test = test = DeLong(self.pair, placed, study.confidence.z, *stale)
        assert study.rows
        self.n = let("auc_difference_n", test.p + test.n)
        gold = study.rows.gold.cells.whole()
        self.total = let("auc_difference_total", COUNTA(gold), self.pair)

    @property
    def names(self) -> Expr:
        return self.first & " − " & self.second

    @property
    def verdict(self) -> Expr:
        test = self.test
        is_first = firm(test.difference.value > 0)  # told only where it is significant
        better = IF(is_first, self.first, self.second)
        differ = sentence("delong.differ", model=better)
        told = IF(self.confidence.rejects(test.test), differ, sentence("delong.alike"))
        return explain(*test.test.guards, otherwise=told)

    def title(self, key: str, k: int, other: int) -> Expr:
        own, theirs = (self._models.headers.at(self._models.axis, n) for n in (k, other))
        named = own if k == other else sentence("delong.beside", model=own, other=theirs)
        return sentence(f"delong.columns.{key}", model=named)

    def item_columns(self) -> Iterator[Column]:
        for k, ranking in enumerate(self.rankings):
            yield Column(self.title("row", k, k), count(ranking.row))
            for other, placed in self.placed[k].items():
                if k <= other:
                    yield Column(self.title("side", k, other), count(placed.sides))
                yield Column(self.title("placement", k, other), working(placed.placements))

    def threshold_tables(self) -> Iterator[Part]:
        for k, ranking in enumerate(self.rankings):
            columns = [
                Column(self.title("row", k, k), count(ranking.rows)),
                Column(t("classifier.curve.magnified"), working(ranking.steps, Number.GENERAL)),
            ]
            for other, (_, sweep, _) in self.placed[k].items() if self._counting else ():
                rows, under = sweep.thresholds, dict(zip(("tp", "fp"), sweep.starts, strict=False))
                here = {"positives": rows.positives, "negatives": rows.negatives}
                for key, cells in (here | {"tp": sweep.tp, "fp": sweep.fp}).items():
                    below = [count(under[key])] if key in under else []
                    columns.append(Column(self.title(key, k, other), count(cells), below=below))
            yield table(ranking.axis, columns, long=True)


@shared
def _comparison(study: ClassifierStudy) -> _Comparison | None:
    assert study.scores and study.rows
    models, items = study.scores, study.rows.item.size
    pairs = models.model.size * (models.model.size - 1) // 2
    if models.live and size.recounts_scores(items, pairs):
        return _Comparison(study, models, "COUNTIFS")
    if size.pairs_scores(items, pairs):
        return _Comparison(study, models, "FREQUENCY")
    gaps = np.isnan([column.values for column in models.data[: models.model.size]])
    return _Comparison(study, models, None) if (gaps == gaps[0]).all() else None


def summary(study: ClassifierStudy) -> list[Part]:
    """It stands right under the areas that it compares."""
    if not (compared := _comparison(study)):
        return []
    test, n, total = compared.test, compared.n, compared.total
    some = IF(n < total, sentence("limits.some", n=n, total=total), "")
    columns = [
        Column(t("terms.pair"), name(compared.names)),
        Column(t("terms.items"), count(n.ref)),
        Column(t("delong.difference"), result(test.difference.value.ref)),
        *bounds(test.difference.low.ref, test.difference.high.ref),
        Column(t("terms.p"), result(test.test.ref, Number.PROBABILITY)),
        Column(t("terms.reading"), note(compared.verdict & some)),
    ]
    return [caption(t("delong.caption")), table(compared.pair, columns)]


def contribute(study: ClassifierStudy) -> Contribution:
    if not ((compared := _comparison(study)) and study.rows):
        return Contribution(notes=[t("delong.left_out")])
    test, pair = compared.test, Column(t("terms.pair"), name(compared.names))
    verdict = let("verdict", compared.verdict)
    results = [
        Column(t("terms.items"), count(compared.n)),
        Column(t("terms.out_of"), count(compared.total)),
        Column(t("delong.difference"), result(test.difference.value)),
        *bounds(test.difference.low, test.difference.high),
        Column(t("terms.p"), result(test.test, Number.PROBABILITY)),
        Column(t("terms.reading"), note(verdict)),
    ]
    steps = {
        "classifier.roc.positives": count(test.p),
        "classifier.roc.negatives": count(test.n),
        "delong.unshared": count(test.unshared) if test.unshared else None,
        "delong.first": working(test.first),
        "delong.second": working(test.second),
        "classifier.curve.s10": working(test.s10),
        "classifier.curve.s01": working(test.s01),
        "terms.se": working(test.se),
        "terms.remark": note(test.why),
    }
    parts: list[Part] = [
        table(compared.pair, [pair, *results]),
        table(compared.pair, [pair, *(Column(t(key), c) for key, c in steps.items() if c)]),
    ]
    figures = publish(*test.difference, test.se, compared.n, compared.total, test.test, why=verdict)
    checks = [Check("classifier_shared", SUM(test.unshared.whole()))] if test.unshared else []
    beside = reduce(lambda left, right: Beside([left], [right]), compared.threshold_tables())
    return Contribution(
        sections=[
            Section(sheet("delong", parts), figures, checks),
            Section(sheet("methods", [Grid([Row([name(_paragraph(compared))], compared.pair)])])),
            Section(study.rows.items.sheet("delong.items", compared.item_columns())),
            Section(sheet("delong.rows", [beside], Role.WORKING)),
        ]
    )


def _paragraph(compared: _Comparison) -> Expr:
    test = compared.test
    difference, low, high = test.difference
    text = sentence(
        "delong.methods",
        n=compared.n,
        total=compared.total,
        first=compared.first,
        second=compared.second,
        one=decimal(test.first, 3),
        other=decimal(test.second, 3),
        difference=decimal(difference, 3)
        & compared.confidence.in_words(low, high, partial(decimal, digits=3)),
        p=p_in_words(test.test),
    )
    return IF(ISNUMBER(test.test), text, "")
