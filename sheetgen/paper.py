"""The coefficients of an agreement report as a table for a paper."""

import re
from collections.abc import Iterator

from sheetgen.analyses.catalogue import AGREEMENT, KAPPAS, SETS, metrics
from sheetgen.headlines import variable_rows
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import as_expr
from sheetgen.locales import language, t, with_decimal_sign
from sheetgen.reports import WorkbookReport
from sheetgen.result import Figure
from sheetgen.statistics.readings import krippendorff

_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "κ": r"$\kappa$",
    "α": r"$\alpha$",
    "−": "$-$",
    "–": "--",
    "’": "'",
    "\N{NO-BREAK SPACE}": "~",
}


class AgreementReport(WorkbookReport):
    def to_markdown(self) -> str:
        """Each coefficient with its n, standard error and interval; or a row for each variable."""
        head, *body = (
            [re.sub(r"([\\|*_`<&$]|\](?=\())", r"\\\1", c) for c in r] for r in self._rows()
        )
        rule = [":--", *["--:"] * (len(head) - 1)]
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))

    def to_latex(self) -> str:
        """The same, as a `tabular` that needs no package."""
        escapes, rows = str.maketrans(_LATEX), self._rows()
        head, *body = (" & ".join(c.translate(escapes) for c in r) + r" \\" for r in rows)
        columns = "l" + "r" * (len(rows[0]) - 1)
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", head, r"\hline", *body, r"\hline"]
        return "\n".join([*lines, r"\end{tabular}"])

    def _rows(self) -> list[list[str]]:
        overall = {(f.name, f.of): f for f in self.figures if f.label is None}
        with language(self.language):
            level = overall.get(("confidence_level", ()))
            percent = with_decimal_sign(f"{100 * ((level and level.value) or 0.95):g}")
            if variables := variable_rows(self):
                return [*_variables(variables, t("paper.interval", level=percent))]
            titles = [t(f"terms.{key}") for key in ("coefficient", "n", "value", "se")]
            return [[*titles, t("paper.interval", level=percent)], *_coefficients(overall)]


def _coefficients(figures: dict[tuple[str, tuple[str, ...]], Figure]) -> Iterator[list[str]]:
    """Those with an interval, or else all: `--only` may have left the intervals out."""
    declared = {name for name, metric in metrics((*AGREEMENT, *SETS)).items() if metric.coefficient}
    shown = [key for key in figures if key[0] in declared]
    bounded = ((name.removesuffix("_low"), of) for name, of in figures if name.endswith("_low"))
    with_interval = [key for key in bounded if key[0] in declared]
    with_interval.sort(key=lambda key: bool(key[1]))
    for name, of in with_interval or shown:
        n, value, se, low, high = (
            _number(figures.get((name + suffix, of)), digits=0 if suffix == "_n" else 3)
            for suffix in ("_n", "", "_se", "_low", "_high")
        )
        title = t(f"terms.{name}") + (f" ({' '.join(', '.join(of).split())})" if of else "")
        yield [title, n, value or t("undefined.word"), se, _bounds(low, high)]


def _variables(rows: dict[str, dict[str, Figure]], interval: str) -> Iterator[list[str]]:
    kappas = [key for key in KAPPAS if any(key in row for row in rows.values())]
    titles = [t(f"terms.{key}") for key in ("n", "observed", "krippendorff_alpha")]
    titles += [interval, *(t(f"terms.{key}") for key in kappas), t("sets.reading")]
    yield [t("codebook.title.variable"), *titles]
    for variable, row in rows.items():
        observed, alpha, *others = (
            _number(row[key], 3) or t("undefined.word") if key in row else "–"
            for key in ("observed", "alpha", *kappas)
        )
        low, high = (_number(row.get(key), 3) for key in ("low", "high"))
        name, n = " ".join(variable.split()), _number(row.get("n"), 0)
        yield [name, n, observed, alpha, _bounds(low, high), *others, _reading(row.get("alpha"))]


def _bounds(low: str, high: str) -> str:
    return t("paper.bounds", low=low, high=high) if low and high else ""


def _reading(alpha: Figure | None) -> str:
    if alpha is None or alpha.value is None:
        return (alpha and alpha.reason) or ""
    return str(Evaluator().values(krippendorff().word(as_expr(alpha.value))).item())


def _number(figure: Figure | None, digits: int) -> str:
    if figure is None or figure.value is None:
        return ""
    return with_decimal_sign(f"{figure.value:z.{digits}f}").replace("-", "−")
