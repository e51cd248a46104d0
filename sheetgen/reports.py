"""A built workbook as a value: its figures at once, its bytes on demand, a file on request."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sheetgen.headlines import headline_rows
from sheetgen.locales import current_language, language
from sheetgen.output import choose_output, write_atomically
from sheetgen.result import Report

if TYPE_CHECKING:
    from sheetgen.built import BuiltBook
    from sheetgen.live.workbook.plan import Plan


@dataclass(frozen=True)
class WorkbookReport(Report):
    """`output` is None if no file was written."""

    language: str = "en"

    @classmethod
    def of(cls, built: "BuiltBook", path: Path | None, force: bool) -> Self:
        report = cls(path, built.figures, built.inputs, built.notes, current_language())
        if path:
            write_atomically(path, built.content(), force=force)
        # Once written, the cells are let go, so that the report stays small and can be pickled.
        vars(report)["_content"] = path.absolute().read_bytes if path else built.content
        vars(report)["_plan"] = None if path else built.plan
        return report

    def plan(self) -> "Plan | None":
        """The cells and the charts, for the page to draw. None once a file has been written."""
        plan: Plan | None = vars(self)["_plan"]
        return plan

    def to_bytes(self) -> bytes:
        """The xlsx file."""
        content: Callable[[], bytes] = vars(self)["_content"]
        return content()

    def save(self, output: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write the workbook. An existing file needs `force`."""
        with language(self.language):
            path = choose_output(Path(output), [], force=force, tag="")
            write_atomically(path, self.to_bytes(), force=force)
        return path

    def _repr_html_(self) -> str:
        """The notes and the headline figures, for a notebook."""
        from html import escape

        with language(self.language):
            cells = [map(escape, row) for row in headline_rows(self)]
        rows = "".join("<tr><th>{}</th><td>{}</td><td>{}</td></tr>".format(*row) for row in cells)
        return f"<table>{rows}</table>" + "".join(f"<p>{escape(note)}</p>" for note in self.notes)
