"""What every workbook's first sheet has: live checks, links to the other sheets, and the key."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from sheetgen.analyses.data_record import data_record
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.watch import Watch, watch_over
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Cases, Source, given, let
from sheetgen.live.formula.functions import AND, COUNTIF, IF, IFERROR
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
    opening = sheet(key, [line(t("checks.all_pass")), *headlines])
    watch = watch_over(opening, kept)
    checks = _Checks(watch)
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
    sheets = [summary, *(section.sheet for section in kept), watch.sheet]
    sheets = [replace(one, locked=True) if one.name in watch.locked else one for one in sheets]
    properties = {"reading": "\n".join(reading)} if reading else {}
    properties |= {"roles": json.dumps(roles)} if roles else {}
    properties |= data_record(sheets, evaluator)
    figures += publish(checks.failed)
    return Book(summary.title, sheets, figures, inputs, notes, properties, evaluator=evaluator)


class _Checks:
    def __init__(self, watch: Watch) -> None:
        self._watch, (self._axis,) = watch, watch.faults.axes
        self._faults = let("faults", IFERROR(watch.faults, 1))  # Watch may have been deleted
        self.failed = let("failed_checks", COUNTIF(self._faults.whole(), ">0"))

    def banner(self) -> Grid:
        passes = sentence("checks.all_pass")
        warning = sentence("checks.some_fail", count=self.failed)
        text = let("banner", IF(self.failed > 0, warning, passes))
        # Pasting values over the banner leaves its highlights, which can still speak.
        is_stale = AND(text.eq(passes), COUNTIF(self._watch.faults.whole(), ">0") > 0)
        stale = Highlight(Look.FAULT, is_stale, t("checks.pasted_over"))
        return line(text, Role.TEXT, stale, *_verdict(self.failed))

    def parts(self) -> list[Part]:
        keys = self._watch.keys
        titles = given("checks", [t(f"checks.{key}.title") for key in keys], self._axis)
        failing = self._faults > 0
        verdicts = [
            IF(failing, sentence(f"checks.{key}.remedy"), sentence("checks.pass")) for key in keys
        ]
        columns = [
            Column(t("checks.check"), name(titles), below=[name(t("checks.failed"))]),
            Column(t("checks.faults"), count(self._faults), below=[total(self.failed)]),
            Column(t("checks.verdict"), note(Cases(self._axis, verdicts), *_verdict(self._faults))),
        ]
        locked = small_print(t("checks.locked") if self._watch.locked else "")
        notes = [small_print(t("checks.undone")), locked]
        return [caption(t("checks.caption")), table(self._axis, columns), *notes]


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
