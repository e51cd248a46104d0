"""The five ways of testing, side by side."""

from collections.abc import Callable

from sheetgen.analyses.resample.study import Method, ResampleStudy
from sheetgen.live.formula.expression import Axis, Block, Cases, Expr, Words, let
from sheetgen.live.formula.functions import ABS, COUNT, IF, ISNUMBER, MAX, ROUND
from sheetgen.live.workbook.spec import Chart, Number, Part, Ruler, Series
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    line,
    name,
    note,
    result,
    small_print,
    table,
)
from sheetgen.locales import t
from sheetgen.statistics.nearest_mean import Score
from sheetgen.statistics.readings import decimal, sentence


def headlines(study: ResampleStudy) -> list[Part]:
    methods, axis = study.methods, Axis("method", len(study.methods))
    names = let("methods", Cases(axis, list(map(_name, methods))))

    def each(figure: Callable[[Score], Expr]) -> Block:
        return let("figures", Cases(axis, [figure(method.score) for method in methods]))

    errors = each(lambda score: score.error_rate)
    readings = Cases(axis, [_reading(method, study) for method in methods])
    columns = [
        Column(t("resample.summary.method"), name(names)),
        Column(t("resample.tests"), count(each(lambda score: score.tested))),
        Column(t("terms.accuracy"), result(each(lambda score: score.accuracy), Number.PERCENT)),
        Column(t("terms.error_rate"), result(errors, Number.PERCENT)),
        Column(t("terms.reading"), note(readings)),
    ]
    chart = Chart(
        "columns",
        t("resample.summary.chart.title"),
        t("resample.summary.chart.alt"),
        Ruler(t("resample.summary.method")),
        Ruler(t("terms.error_rate"), low=0, number="0%"),
        [Series(t("terms.error_rate"), names.whole(), errors.whole())],
        height=280,
    )
    return [
        line(_baseline(study)),
        caption(t("resample.summary.caption")),
        table(axis, columns),
        small_print(t("resample.summary.lesson")),
        chart,
    ]


def _name(method: Method) -> Expr:
    """The chart draws "undefined" as no error at all, so its label must say otherwise."""
    own = t(f"resample.{method.key}.name")
    return IF(ISNUMBER(method.score.accuracy), Words(own), Words(f"{own} ({t('undefined.word')})"))


def _reading(method: Method, study: ResampleStudy) -> Expr:
    """What is amiss, or else how far the error is from the training error."""
    score, training = method.score, study.training.score
    words = sentence("resample.summary.seen")
    if score is not training:
        gap = ROUND(100 * (score.error_rate - training.error_rate), 6)
        more, fewer = (
            sentence(f"resample.summary.{key}", points=decimal(ABS(gap), 1))
            for key in ("above", "below")
        )
        compared = IF(gap > 0, more, IF(gap < 0, fewer, sentence("resample.summary.same")))
        words = IF(COUNT(score.error_rate, training.error_rate) < 2, "", compared)
    return IF(score.remark.eq(""), words, score.remark)


def _baseline(study: ResampleStudy) -> Expr:
    sample = study.sample
    error = 100 * (1 - MAX(sample.sizes.whole()) / sample.complete)
    fields = {"items": sample.complete, "classes": sample.present, "percent": decimal(error, 1)}
    return IF(sample.present < 2, "", sentence("resample.summary.baseline", **fields))
