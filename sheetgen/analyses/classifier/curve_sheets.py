"""The workings of the curves: the sums behind the areas, and a row for each threshold."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from sheetgen.analyses.classifier.plots import Plots
from sheetgen.analyses.classifier.study import ClassifierStudy, ScoreModels
from sheetgen.analyses.section import Check, Section, sheet, titled
from sheetgen.data.cells import quoted
from sheetgen.live.formula.columns import Below
from sheetgen.live.formula.functions import SUM
from sheetgen.live.workbook.spec import Beside, Cell, Highlight, Look, Number, Part, Role, Sheet
from sheetgen.live.workbook.tables import Column, caption, count, name, note, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.roc import Areas, Sweep

_TEXTS = "classifier.curve"


def curve_sections(plots: Plots) -> Iterator[Section]:
    models = plots.models
    yield _sums_section(plots)
    for k, (curve, points) in enumerate(zip(models.roc.curves, plots.points, strict=True)):
        rates = {"fpr": working(points.fpr), "tpr": working(points.tpr)}
        steps, remark = {}, ""
        if models.by_fold:
            steps["magnified"] = working(models.by_fold[2].curves[k].steps, Number.GENERAL)
        if not curve.sweep.thresholds.stepwise:
            drawn = rates | {"precision": working(points.precision)}
            columns = titled(_TEXTS, **{f"plotted_{key}": cell for key, cell in drawn.items()})
            part: Part = Beside([_sweep_table(curve.sweep, steps)], [table(points.axis, columns)])
            remark = t("classifier.curve.plotted", points=points.axis.size)
        else:
            merits = {"youden": working(curve.youden), "f1": working(curve.f1)}
            part = _sweep_table(curve.sweep, rates | merits | steps)
        yield Section(_numbered("curve", part, k, models, remark))


def fold_curve_sections(study: ClassifierStudy) -> Iterator[Section]:
    rows, models = study.rows, study.scores
    if not (rows and rows.folds and models and models.by_fold):
        return
    folded, number = models.by_fold[2], rows.folds.number_of_item
    columns = [Column(t("classifier.curve.fold"), count(number))]
    for k, curve in enumerate(folded.curves):
        score = models.headers.at(models.axis, k)
        columns += [
            Column(sentence(f"classifier.keys.{key}", score=score), count(keys))
            for key, keys in zip(("all", "positive", "negative"), curve.keys, strict=False)
        ]
    yield Section(rows.items.sheet("classifier.keys", columns), (), strays_check(folded.areas))
    for k, curve in enumerate(folded.curves):
        part = _sweep_table(curve.sweep, {"fold": count(curve.fold)})
        yield Section(_numbered("fold_curve", part, k, models))


def strays_check(areas: Areas) -> list[Check]:
    return [Check("classifier_thresholds", SUM(areas.strays.whole()))] if areas.strays else []


def _numbered(key: str, part: Part, k: int, models: ScoreModels, remark: str = "") -> Sheet:
    page = sheet(f"classifier.{key}", [part], Role.WORKING)
    sorting = t("classifier.curve.live" if models.live else "classifier.curve.given")
    return replace(
        page,
        name=f"{page.name} {k + 1}" if models.axis.size > 1 else page.name,
        purpose=t(f"classifier.{key}.of", score=quoted(models.data[k].header)),
        definition=f"{page.definition} {sorting} {remark}".strip(),
    )


def _sweep_table(sweep: Sweep, more: Mapping[str, Cell]) -> Part:
    rows = sweep.thresholds
    repeated = Highlight(Look.MUTED, rows.values.eq(Below(rows.values)))
    typed = Cell(rows.values, Role.INPUT, align="right")
    cells = {
        "rank": count(rows.rank) if "magnified" in more or not rows.are_given else None,
        "threshold": typed if rows.are_given else working(rows.values, Number.GENERAL, repeated),
        "positives": count(rows.positives),
        "negatives": count(rows.negatives),
        "tp": count(sweep.tp),
        "fp": count(sweep.fp),
        "precision": working(sweep.precision) if sweep.precision else None,
        **more,
    }
    under = dict(zip(("tp", "fp"), map(count, sweep.starts), strict=False))
    if under:
        under["threshold"] = name(t("classifier.curve.start"))
    columns = [
        Column(t(f"classifier.curve.{key}"), cell, below=[under.get(key)] if under else ())
        for key, cell in cells.items()
        if cell
    ]
    return table(rows.axis, columns, long=True)


def _sums_section(plots: Plots) -> Section:
    """With the few cells that only the charts need."""
    models, roc, areas = plots.models, plots.models.roc, plots.models.roc.areas
    model = Column(t("classifier.model"), name(models.headers.ref))
    sums = {
        "strays": count(areas.strays) if areas.strays else None,
        "pairs": working(areas.pairs),
        "precisions": working(areas.precisions),
        "s10": working(roc.s10),
        "s01": working(roc.s01),
        "se": result(roc.se),
        "why": note(areas.auc.why),
    }
    marks = {
        "short": name(plots.short_names) if plots.short_names else None,
        "roc_legend": name(plots.roc_names),
        "pr_legend": name(plots.pr_names),
        "spot": working(plots.fpr),
    }
    guides = {"ends": count(plots.ends), "chance": working(plots.chance)}
    parts: list[Part] = [
        table(models.axis, [model, *titled(_TEXTS, **sums)]),
        caption(t("classifier.areas.charts")),
        table(models.axis, [model, *titled(_TEXTS, **marks)]),
        table(plots.ends.axes[0], titled(_TEXTS, **guides)),
    ]
    return Section(sheet("classifier.areas", parts, Role.WORKING))
