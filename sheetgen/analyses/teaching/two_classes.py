"""The positive class against the rest: four cells, their rates, and Matthews' coefficient."""

from sheetgen.analyses.teaching.lesson import Mistake, Page, Task
from sheetgen.analyses.teaching.predictions import PredictionsLesson
from sheetgen.analyses.teaching.results import figures
from sheetgen.live.workbook.spec import Grid, Number, Row
from sheetgen.live.workbook.tables import count, heading, name, result, total
from sheetgen.locales import t
from sheetgen.statistics.binary import Binary
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.evaluation import matthews


def pages(lesson: PredictionsLesson) -> list[Page]:
    table, code, categories = lesson.tables, lesson.data.positive or 0, lesson.categories
    hits = table.diagonal.at(table.row, code)
    called, true = table.row_totals.at(table.row, code), table.column_totals.at(table.column, code)
    counts = [hits, called - hits, true - hits, table.total - called - true + hits]
    two = Binary(counts, Confidence().z)
    tp, fp, fn, tn = two.tp, two.fp, two.fn, two.tn
    pp, pn, p, n = two.predicted_positives, two.predicted_negatives, two.positives, two.negatives
    covariance, spread = (
        tp * tn - fp * fn,
        pp * pn * p * n,
    )  # as students learn them for two classes
    mcc = matthews(covariance, spread)
    positive, rest = categories.names.at(categories.axis, code), t("teaching.classifier.rest")
    corner = t("teaching.classifier.corner")
    rows = [
        [heading(corner, "left"), heading(positive), heading(rest), heading(t("terms.total"))],
        [name(positive), count(tp), count(fp), total(pp)],
        [name(rest), count(fn), count(tn), total(pn)],
        [name(t("terms.total")), total(p), total(n)],
    ]
    rates = sensitivity, specificity, ppv, npv = two.shares
    cells = {t(f"terms.{rate.name}"): result(rate, Number.PERCENT) for rate in rates}
    parts = [Grid([*map(Row, rows)]), figures(cells | {t("terms.mcc"): result(mcc)})]
    tasks = [
        Task("cells", [tp, fp, fn, tn, pp, pn, p, n]),
        Task("two_classes", rates),
        Task("mcc", [mcc]),
    ]
    mistakes = [
        Mistake("misses_swapped", fp, fn),
        Mistake("misses_swapped", fn, fp),
        Mistake("rates_swapped", sensitivity, ppv),
        Mistake("rates_swapped", ppv, sensitivity),
        Mistake("rates_swapped", specificity, npv),
        Mistake("rates_swapped", npv, specificity),
        Mistake("no_root", mcc, covariance / spread),
    ]
    return [Page("two_classes", parts, tasks, mistakes)]
