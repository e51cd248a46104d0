"""A book's figures at once, and its file's bytes on demand, in the user's language."""

from collections.abc import Iterator
from contextlib import contextmanager

from sheetgen.errors import InputError
from sheetgen.live.limits import LimitError
from sheetgen.live.manifest import ListedFigure
from sheetgen.live.workbook.plan import Plan
from sheetgen.live.workbook.spec import Book, Wording
from sheetgen.locales import current_language, language, t, template
from sheetgen.progress import progress
from sheetgen.result import Figure

_MANY_CELLS = 1_000_000  # a few seconds' worth


class BuiltBook:
    def __init__(self, book: Book | Plan) -> None:
        self.plan = book if isinstance(book, Plan) else Plan(book)
        self._wording = Wording(
            current_language(),
            t("undefined.word"),
            t("book.not_a_choice"),
            template("book.out_of_bounds"),
            t("book.over_formula"),
            t("book.left_behind"),
        )
        self._listed = self.plan.figures()
        self.figures = tuple(map(_figure, self._listed))
        self.inputs = self.plan.inputs
        self.notes = tuple(self.plan.book.notes)

    def content(self) -> bytes:
        """The xlsx file, in the language in which the book was built."""
        from sheetgen.live.workbook import xlsx

        cells = self.plan.cell_count()
        with (
            language(self._wording.language),
            limits_explained(),
            progress(cells, t("cli.writing"), long=cells > _MANY_CELLS) as advance,
        ):
            return xlsx.write(self.plan, self._listed, self._wording, advance)


@contextmanager
def limits_explained() -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        raise InputError(t(f"book.{error.limit}", sheet=error.sheet)) from error


def _figure(listed: ListedFigure) -> Figure:
    value, reason = None, None
    if isinstance(listed.shown, str):
        reason = listed.reason_shown or t("undefined.word")
    else:
        value = listed.shown
    return Figure(value=value, cell=listed.cell, reason=reason, **listed.identity)
