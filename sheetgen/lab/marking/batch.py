"""Many files marked at once, on every core."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from sheetgen import progress
from sheetgen.errors import InputError
from sheetgen.lab.deals import Lab
from sheetgen.lab.marking.judge import Judge
from sheetgen.lab.marking.marks import Mark, mark_of
from sheetgen.lab.marking.trials import changed_copy
from sheetgen.lab.processes import in_shares
from sheetgen.lab.returns.paper import SECONDS, Refusal, open_papers, path_of, refusing
from sheetgen.locales import t
from sheetgen.readback.recalc.book import stored_values
from sheetgen.readback.recalc.engines import Upload, or_raise
from sheetgen.readback.recalc.libreoffice import LibreOffice, find_soffice

Files = Sequence[Path | Upload]
Marked = tuple[list[Mark], list[Refusal]]


def mark_all(files: Files, lab: Lab) -> Marked:
    """Both lists are in the order of `files`."""
    shares = in_shares(lambda share: _marked(share, lab), files)
    order = {path_of(file): n for n, file in enumerate(files)}
    marks = sorted((m for share, _ in shares for m in share), key=lambda m: order[m.file])
    return marks, sorted((r for _, share in shares for r in share), key=lambda r: order[r.file])


def _marked(files: Files, lab: Lab) -> Marked:
    office = LibreOffice(seconds=SECONDS)
    marks: dict[Path, Mark] = {}
    refused: list[Refusal] = []
    doubtful: list[Judge] = []
    for paper in open_papers(files, lab, office, refused):
        with refusing(paper.file, refused):
            judge = Judge(paper)
            mark = mark_of(judge)
            doubtful += [judge] * judge.wants_second_opinion
            marks[paper.file] = mark
    for judge in _heard(doubtful, office) if doubtful and find_soffice() else ():
        del marks[judge.paper.file]
        with refusing(judge.paper.file, refused):
            marks[judge.paper.file] = mark_of(judge)
    return list(marks.values()), refused


def _heard(judges: Sequence[Judge], office: LibreOffice) -> Iterator[Judge]:
    """Put all the doubts to LibreOffice in one go. Gives the judges that got an answer."""
    cases = {}
    for judge in progress.tracked(judges, t("lab.progress.office")):
        with suppress(Exception):  # a copy that cannot be made leaves the doubt to the teacher
            cases[judge] = changed_copy(judge.paper, judge.scenarios.second_opinion())
    for judge, copy in zip(cases, office.convert(list(cases.values())), strict=True):
        with suppress(InputError):
            judge.hear(stored_values(judge.paper.file, or_raise(copy)))
            yield judge
