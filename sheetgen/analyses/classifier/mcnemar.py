"""McNemar's test of each pair of models."""

from collections.abc import Iterator

from sheetgen.analyses.classifier.study import ClassifierStudy, Rows
from sheetgen.analyses.section import Section, publish, sheet, titled
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Expr, let
from sheetgen.live.formula.functions import IF
from sheetgen.live.workbook.spec import Grid, Highlight, Look, Number, Part
from sheetgen.live.workbook.tables import Column, caption, centred, count, name, note, result, table
from sheetgen.locales import t
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.flags import agrees
from sheetgen.statistics.mcnemar import McNemar
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import explain


def contribute(study: ClassifierStudy) -> Contribution:
    assert study.rows
    tests, confidence = [*_tests(study, study.rows)], study.confidence
    summary: list[Part] = []
    flags = []
    for test in tests:
        pair = Column(t("terms.pair"), name(test.first & " – " & test.second))
        p = Column(t("classifier.mcnemar.p"), study.cell(test.p.name, test.p.ref))
        reading = Column(t("terms.reading"), note(_verdict(test, confidence)))
        of_labels = study.labels and test.model is study.labels.axis
        title = caption(t("classifier.mcnemar." + ("title" if of_labels else "of_scores")))
        summary += [title, table(test.pair, [pair, p, reading])]
        cells = centred(count(test.right, Highlight(Look.DIFFERS, test.right.eq(0))))
        flags.append(Column(test.names & " = " & study.rows.gold.header, cells, test.model))
    page = sheet("classifier.mcnemar", [_table(test, confidence) for test in tests])
    figures = [figure for test in tests for figure in publish(test.p, test.n, test.total)]
    return Contribution(
        sections=[Section(page, figures)],
        summary=summary,
        data=flags,
        data_help=[t("classifier.data.flags")],
    )


def _tests(study: ClassifierStudy, rows: Rows) -> Iterator[McNemar]:
    """Between predicted labels, then between scores, each at its threshold."""
    labels, scores = study.labels, study.scores
    if labels and labels.axis.size > 1:
        right = let("right", agrees(labels.columns.cells, rows.gold.cells, study.categories))
        yield McNemar(right, labels.columns.header, rows.gold.cells, labels.axis)
    if scores and scores.model.size > 1:
        right = let("right", scores.scored.right(scores.threshold, run=scores.of_model))
        yield McNemar(right, scores.of_model(scores.headers), rows.gold.cells, scores.model)


def _table(test: McNemar, confidence: Confidence) -> Grid:
    cells = {
        "first": name(test.first),
        "second": name(test.second),
        "items": count(test.n),
        "total": count(test.total),
        "both": count(test.both),
        "only_first": count(test.only_first),
        "only_second": count(test.only_second),
        "neither": count(test.neither),
        "p": result(test.p, Number.PROBABILITY),
    }
    reading = Column(t("terms.reading"), note(_verdict(test, confidence)))
    return table(test.pair, [*titled("classifier.mcnemar", **cells), reading])


def _verdict(test: McNemar, confidence: Confidence) -> Expr:
    better = IF(test.only_first > test.only_second, test.first, test.second)
    significant = confidence.rejects(test.p)
    differ = sentence("classifier.mcnemar.differ", model=better)
    return explain(
        *test.p.guards, otherwise=IF(significant, differ, sentence("classifier.mcnemar.alike"))
    )
