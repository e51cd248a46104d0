"""The ROC and precision–recall charts."""

import numpy as np

from sheetgen.analyses import size
from sheetgen.analyses.charts import shortened
from sheetgen.analyses.classifier.study import ScoreModels
from sheetgen.live.formula.columns import but_last
from sheetgen.live.formula.expression import Axis, Block, Source, given, index, let
from sheetgen.live.formula.functions import IF, ISNUMBER
from sheetgen.live.workbook.spec import Chart, Ruler, Series
from sheetgen.locales import t
from sheetgen.statistics.readings import decimal, sentence
from sheetgen.statistics.roc import Roc, precision_at
from sheetgen.statistics.undefined import Measure

_SIDE_BY_SIDE = 12  # characters of a name, for two to share a line of the legend


class CurvePoints:
    """The thresholds of one curve, or enough of them to draw it."""

    def __init__(self, roc: Roc, k: int) -> None:
        sweep, areas = roc.curves[k].sweep, roc.areas
        self.axis = rows = sweep.thresholds.axis
        tp: Source = sweep.tp
        fp: Source = sweep.fp
        if not sweep.thresholds.stepwise:
            # Closer together at the high thresholds, where precision moves most.
            spaced = 1 - np.linspace(0, 1, size.charted_points(rows.size)) ** 1.5
            kept = sorted(set((spaced * (rows.size - 1)).round().tolist()))
            self.axis = Axis("point", len(kept))
            tp, fp = (sums.at(rows, index(kept, self.axis)) for sums in (tp, fp))
        p, n, why = (block.at(roc.curve, k) for block in (areas.p, areas.n, areas.auc.why))
        self.fpr = let("FPR", IF(why.eq(""), fp / n, ""))
        self.tpr = let("TPR", IF(why.eq(""), tp / p, ""))
        self.precision = sweep.precision or precision_at(tp, fp)


class Plots:
    """The cells that the charts follow."""

    def __init__(self, models: ScoreModels) -> None:
        self.models = models
        self.points = [CurvePoints(models.roc, k) for k in range(models.axis.size)]
        areas, binary = models.roc.areas, models.at_threshold.binary
        # One model's columns go by the names of their classes.
        by_class = all(column.one_of_many for column in models.data)
        self._shown: Source = models.positive if by_class else models.headers
        whole = (
            [tag["label"] for tag in models.labels] if by_class else [c.header for c in models.data]
        )
        short = shortened(whole)
        self.short_names = given("short names", short, models.axis) if short != whole else None
        self._per_line = 2 if max(map(len, short)) <= _SIDE_BY_SIDE else 1
        self.roc_names = self._names("roc", areas.auc)
        self.pr_names = self._names("pr", areas.average_precision)
        specificity = binary.specificity.value
        self.fpr = let("FPR", IF(ISNUMBER(specificity), 1 - specificity, specificity))
        self.ends = given("ends", [0, 1], Axis("end", 2))
        # Scores drawn at random have the precision of the share of positives, at any recall.
        p, n = (block.at(models.axis, 0) for block in (areas.p, areas.n))
        self.chance = let("chance", IF((p + n).eq(0), 0, p / (p + n)), *self.ends.axes)

    def _names(self, key: str, area: Measure) -> Block:
        names = self.short_names or self._shown
        named = sentence(f"classifier.roc.{key}.legend", model=names, area=decimal(area, 3))
        return let("legend", IF(ISNUMBER(area), named, names))

    def charts(self) -> Chart:
        models, binary = self.models, self.models.at_threshold.binary
        recall, precision = binary.sensitivity.value, binary.ppv.value
        roc: list[Series] = []
        pr: list[Series] = []
        for k, points in enumerate(self.points[: size.charted_curves(len(self.points))]):
            x, y, z, roc_name, pr_name = (
                block.at(models.axis, k)
                for block in (self.fpr, recall, precision, self.roc_names, self.pr_names)
            )
            spot = t("classifier.roc.spot")
            roc += [Series(roc_name, points.fpr.whole(), points.tpr.whole())]
            roc += [Series(spot, x, y, mark="spot")]
            # Above every score nothing is predicted positive, so there is no precision.
            pr += [Series(pr_name, but_last(points.tpr), but_last(points.precision))]
            pr += [Series(spot, y, z, mark="spot")]
        ends, chance = self.ends.whole(), t("classifier.roc.chance")
        roc.append(Series(chance, ends, ends, mark="guide"))
        if len({column.positive for column in models.data}) == 1:
            pr.append(Series(chance, ends, self.chance.whole(), mark="guide"))
        height = 440 + 20 * ((len(roc) // 2) // self._per_line)  # with the lines of the legend
        return _chart("roc", roc, height, _chart("pr", pr, height))


def _chart(key: str, series: list[Series], height: int, beside: Chart | None = None) -> Chart:
    title, alt, x, y = (t(f"classifier.roc.{key}.{text}") for text in ("title", "alt", "x", "y"))
    scales = (Ruler(x, 0, 1, step=0.2), Ruler(y, 0, 1, step=0.2))
    return Chart("curves", title, alt, *scales, series, 430, height, beside)
