"""A ROC curve, threshold by threshold, and the area under it."""

from sheetgen.analyses.section import titled
from sheetgen.analyses.teaching.lesson import Mistake, Page, Task
from sheetgen.analyses.teaching.predictions import PredictionsLesson
from sheetgen.analyses.teaching.results import DIGITS, figures, narrow
from sheetgen.live.formula.expression import Source, let
from sheetgen.live.formula.functions import COUNT, SUM, SUMPRODUCT
from sheetgen.live.workbook.spec import Beside, Chart, Number, Part, Ruler, Series
from sheetgen.live.workbook.tables import count, name, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.roc import Climb, strip
from sheetgen.statistics.thresholds import sorted_live
from sheetgen.statistics.undefined import Guard, measure, unless

_TEXTS = "teaching.roc"


def pages(lesson: PredictionsLesson) -> list[Page]:
    scored = lesson.scored

    def only(side: Source) -> Source:
        return side.at(scored.curve, 0)

    sides = (scored.scores, scored.positives, scored.negatives)
    scores, positives, negatives = (only(side).whole() for side in sides)
    thresholds = sorted_live(scores, positives, negatives)
    p, n = let("P", COUNT(positives)), let("N", COUNT(negatives))
    tp, fp = map(let, ("TP", "FP"), scored.counts(thresholds.values, run=only))
    tpr = let("TPR", unless(tp / p, Guard(p.eq(0), "no_positive")))
    fpr = let("FPR", unless(fp / n, Guard(n.eq(0), "no_negative")))
    lacking = Guard((p * n).eq(0), "no_positive")
    strips = let("strips", unless(strip(Climb.down(fpr), Climb.down(tpr)), lacking))
    auc = measure("auc", SUM(strips.whole()), lacking)
    cells = {
        "rank": narrow(name(thresholds.rank), DIGITS),
        "threshold": narrow(working(thresholds.values, Number.GENERAL)),
        "tp": narrow(count(tp), DIGITS),
        "fp": narrow(count(fp), DIGITS),
        "tp_rate": working(tpr),
        "fp_rate": working(fpr),
        "strip": working(strips),
    }
    totals = {"p": count(p), "n": count(n), "auc": result(auc)}
    x, y = (Ruler(t(f"{_TEXTS}.{axis}"), 0, 1) for axis in ("fpr", "tpr"))
    title = t("teaching.pages.roc.title")
    series = [Series(title, fpr.whole(), tpr.whole())]
    aside: list[Part] = [
        figures({t(f"{_TEXTS}.{word}"): cell for word, cell in totals.items()}),
        Chart("curves", title, t(f"{_TEXTS}.alt"), x, y, series, 290, 290),
    ]
    tasks = [Task("sweep", [p, n, tp, fp]), Task("rates", [tpr, fpr]), Task("auc", [strips, auc])]
    strict = (
        SUMPRODUCT(side.ne("") * (side > thresholds.values)) for side in (positives, negatives)
    )
    mistakes = [
        *map(Mistake, ["strict"] * 2, (tp, fp), strict),
        Mistake("specificity", fpr, 1 - fpr),
    ]
    parts = [Beside([table(thresholds.axis, titled(_TEXTS, **cells), long=True)], aside)]
    return [Page("roc", parts, tasks, mistakes)]
