"""What every workbook's first sheet has: live checks, links to the other sheets, and the key."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sheetgen.analyses.section import Check, Section, publish, sheet
from sheetgen.analyses.watch import watch_section
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Axis, Cases, Expr, Source, add, given, let
from sheetgen.live.formula.functions import ABS, COUNTIF, IF, IFERROR
from sheetgen.live.workbook.spec import Book, Cell, Grid, Highlight, Look, Part, Role, Row
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    line,
    name,
    note,
    small_print,
    table,
    total,
)
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence


def assemble(
    key: str,
    headlines: Sequence[Part | None],
    sections: Sequence[Section | None],
    inputs: Mapping[str, Source],
    notes: Sequence[str],
    reading: Sequence[str],
    evaluator: Evaluator,
    roles: Mapping[str, Any] | None = None,
) -> Book:
    """A workbook that opens on a summary, whose texts are those under `key`.

    `reading` is lines that say how the data was read, and `roles` how to read the Data sheet back.
    """
    kept = [section for section in sections if section]
    opening = sheet(key, [line(sentence("checks.all_pass"), Role.TEXT), *headlines])
    watch = watch_section(opening, kept)
    checks = _Checks([check for section in (watch, *kept) for check in section.checks])
    parts = [
        checks.banner(),
        *headlines,
        *checks.parts(),
        *_reading(reading),
        *_contents([section for section in kept if section.listed]),
        *_key(),
    ]
    summary = sheet(key, parts)
    figures = [figure for section in kept for figure in section.figures]
    sheets = [summary, *(section.sheet for section in (*kept, watch))]
    properties = {"reading": "\n".join(reading)} if reading else {}
    properties |= {"roles": json.dumps(roles)} if roles else {}
    figures += publish(checks.failed)
    return Book(summary.title, sheets, figures, inputs, notes, properties, evaluator=evaluator)


def faults_by_key(checks: Sequence[Check]) -> dict[str, Expr]:
    """Those of each kind of check, added up."""
    alike: dict[str, list[Expr]] = {}
    for check in checks:
        alike.setdefault(check.key, []).append(ABS(check.faults))
    # Deleting a row leaves error values in the formulas that pointed at it.
    return {key: IFERROR(add(faults), 1) for key, faults in alike.items()}


class _Checks:
    def __init__(self, checks: Sequence[Check]) -> None:
        sums = faults_by_key(checks)
        self._keys, self._axis = [*sums], Axis("check", len(sums))
        self._faults = let("faults", Cases(self._axis, [*sums.values()]))
        self.failed = let("failed_checks", COUNTIF(self._faults.over(self._axis), ">0"))

    def banner(self) -> Grid:
        warning = sentence("checks.some_fail", count=self.failed)
        text = IF(self.failed > 0, warning, sentence("checks.all_pass"))
        return line(text, Role.TEXT, *_verdict(self.failed))

    def parts(self) -> list[Part]:
        titles = given("checks", [t(f"checks.{key}.title") for key in self._keys], self._axis)
        failing = self._faults > 0
        verdicts = [
            IF(failing, sentence(f"checks.{key}.remedy"), sentence("checks.pass"))
            for key in self._keys
        ]
        columns = [
            Column(t("checks.check"), name(titles), below=[name(t("checks.failed"))]),
            Column(t("checks.faults"), count(self._faults), below=[total(self.failed)]),
            Column(t("checks.verdict"), note(Cases(self._axis, verdicts), *_verdict(self._faults))),
        ]
        return [caption(t("checks.caption")), table(self._axis, columns)]


def _verdict(faults: Source) -> list[Highlight]:
    return [Highlight(Look.FAULT, faults > 0), Highlight(Look.PASSES, faults.eq(0))]


def _reading(lines: Sequence[str]) -> list[Part]:
    return [caption(t("summary.reading")), *map(small_print, lines)] if lines else []


def _contents(sections: Sequence[Section]) -> list[Part]:
    rows = [Row([Cell(s.sheet.name, Role.LINK), note(s.sheet.purpose)]) for s in sections]
    return [caption(t("book.sheets")), Grid(rows)]


def _key() -> list[Part]:
    roles = {
        role.name.lower(): role for role in (Role.INPUT, Role.WORKING, Role.TOTAL, Role.RESULT)
    }
    rows = [
        Row([Cell(t(f"key.{key}.name"), role), note(t(f"key.{key}.meaning"))])
        for key, role in roles.items()
    ]
    return [caption(t("key.caption")), Grid(rows)]
