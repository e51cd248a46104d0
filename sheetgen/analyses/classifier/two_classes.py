"""Two-by-two tables: predictions in rows, the gold in columns, and the rates in the margins."""

from sheetgen.analyses.classifier.cells import figure_headings, figure_row, rates_table, title_row
from sheetgen.analyses.classifier.study import ClassifierStudy, TwoClasses
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.study import Contribution, Study
from sheetgen.live.formula.expression import Block
from sheetgen.live.workbook.spec import Cell, Grid, Highlight, Look, Number, Published, Role, Row
from sheetgen.live.workbook.tables import Column, count, heading, name, result, total
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.wilson import Interval


def contribute(study: ClassifierStudy) -> Contribution:
    assert study.predicted and study.predicted.two_classes
    tables = study.predicted.two_classes
    page = sheet("classifier.binary", [two_classes_grid(study, tables)])
    section = Section(page, rate_figures(tables))
    title = sentence("classifier.summary.positive", label=tables.positive)
    items = Column(t("terms.items"), count(tables.binary.total.ref))
    return Contribution(sections=[section], summary=[rates_table(study, tables, title, items)])


def rate_figures(tables: TwoClasses) -> list[Published]:
    return publish(*(block for rate in tables.binary.rates for block in rate))


def two_classes_grid(study: Study, tables: TwoClasses) -> Grid:
    b = tables.binary

    def text(key: str) -> str:
        return t(f"classifier.binary.{key}")

    def tags(*words: str) -> Row:
        """Each stands over the cell that it names."""
        return Row([None, *(Cell(word, Role.SMALL_PRINT, align="right") for word in words)])

    def right(cell: Block) -> Cell:
        return count(cell, Highlight(Look.AGREES, cell >= 0))

    def wrong(cell: Block) -> Cell:
        return count(cell, Highlight(Look.DIFFERS, cell > 0))

    def rate(share: Interval) -> Cell:
        return result(share.value.ref, Number.PERCENT)

    sides = [heading(text("positive")), heading(text("negative")), heading(t("terms.total"))]
    predicted_positive = [right(b.tp), wrong(b.fp), total(b.predicted_positives), rate(b.ppv)]
    predicted_negative = [wrong(b.fn), right(b.tn), total(b.predicted_negatives), rate(b.npv)]
    figures: list[Block | Interval] = [b.error_rate, b.accuracy, *b.rates, b.f1, *b.overall]
    rows = [
        title_row(sentence("classifier.binary.table", model=tables.names, label=tables.positive)),
        Row([heading(text("corner"), "left"), *sides, heading(None)]),
        tags("TP", "FP", "PP", t("terms.ppv")),
        Row([name(text("predicted_positive")), *predicted_positive]),
        tags("FN", "TN", "PN", t("terms.npv")),
        Row([name(text("predicted_negative")), *predicted_negative]),
        tags("P", "N", "P + N"),
        Row([name(t("terms.total")), total(b.positives), total(b.negatives), total(b.total)]),
        tags(t("terms.sensitivity"), t("terms.specificity")),
        Row([None, rate(b.sensitivity), rate(b.specificity)]),
        Row([]),
        figure_headings(),
        *(figure_row(study, figure) for figure in figures),
    ]
    return Grid(rows, each=tables.axis)
