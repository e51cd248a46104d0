"""A report's headline figures, as text."""

from collections.abc import Iterator

from sheetgen.analyses.catalogue import EVERYTHING, Catalogue, Metric, headlines, variable_row
from sheetgen.data.cells import printable
from sheetgen.locales import t, with_decimal_sign
from sheetgen.result import Figure, Report

_MOST_LINES = 12  # of one figure, such as the kappas of every pair


def headline_rows(
    report: Report, catalogue: Catalogue = EVERYTHING
) -> Iterator[tuple[str, str, str]]:
    """The name, the subject and the value of each that is of no one label or fold."""
    for variable, row in variable_rows(report).items():
        if figure := row.get("alpha") or row.get("observed"):
            yield printable(variable), t(f"terms.{figure.name}"), _value(figure, Metric(""))
    overall = [f for f in report.figures if f.label is f.fold is f.variable is None]
    declared = headlines(catalogue)
    values = {(figure.name, figure.of): figure.value for figure in overall}
    for name in dict.fromkeys(figure.name for figure in overall if figure.name in declared):
        metric = declared[name]
        alike = [figure for figure in overall if figure.name == name]
        if metric.stands_in_for and values.get((metric.stands_in_for, ())) is not None:
            continue
        if len(alike) > (metric.printed_up_to or len(alike)):
            continue
        shown = sorted(alike, key=lambda figure: len(figure.of))[:_MOST_LINES]
        for figure in shown:
            value = _value(figure, metric)
            n, total = (values.get((f"{name}_{end}", figure.of)) for end in ("n", "total"))
            if figure.value is not None and n and total and n < total:
                value += "  " + t("cli.complete", n=int(n), total=int(total))
            yield t(f"terms.{name}"), printable(", ".join(figure.of)), value
        if len(alike) > len(shown):
            yield t(f"terms.{name}"), "…", t("cli.more", count=len(alike) - len(shown))


def variable_rows(report: Report) -> dict[str, dict[str, Figure]]:
    """Each variable's figures of all its annotators. Where they are two, that is of their pair."""
    found: dict[str, list[Figure]] = {}
    for figure in report.figures:
        if figure.variable is not None and figure.label is None:
            found.setdefault(figure.variable, []).append(figure)
    rows = {}
    for variable, own in found.items():
        pairs = {figure.of for figure in own if figure.name == "percent_agreement" and figure.of}
        whole = {(), *pairs} if len(pairs) == 1 else {()}
        ordered = sorted(own, key=lambda figure: not figure.of)
        rows[variable] = variable_row({x.name: x for x in ordered if x.of in whole})
    return rows


def _value(figure: Figure, metric: Metric) -> str:
    if figure.value is None:
        return t("cli.undefined", reason=figure.reason)
    form = " .1e" if metric.form == "probability" and figure.value < 0.001 else " z.3f"
    return with_decimal_sign(format(figure.value, form))
