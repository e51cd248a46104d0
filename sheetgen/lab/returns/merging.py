"""`sheetgen lab merge`: each group's annotated files, joined into one adjudication workbook."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from sheetgen.data.cells import listed, quoted
from sheetgen.data.model import GAP, Codes
from sheetgen.errors import InputError
from sheetgen.lab.deals import open_lab
from sheetgen.lab.deals.excerpts import ExcerptLab
from sheetgen.lab.files import (
    FOR_MOODLE,
    HANDOUTS,
    KEYS,
    MERGED,
    PathLike,
    prepare,
    write_for_moodle,
)
from sheetgen.lab.handouts.exercise import Exercise
from sheetgen.lab.handouts.ticket import EDITION, Ticket
from sheetgen.lab.handouts.workbook import Handout, write_handout
from sheetgen.lab.returns.finding import Returns
from sheetgen.lab.returns.labels import labels_in
from sheetgen.lab.returns.paper import SECONDS, Paper, Refusal, open_papers, refusing
from sheetgen.lab.returns.senders import sent_by
from sheetgen.lab.returns.values import PaperValues
from sheetgen.lab.setup.loading import own_files
from sheetgen.lab.setup.people import People
from sheetgen.lab.setup.roster import read_gradebook, read_roster
from sheetgen.lab.setup.spec import FILE
from sheetgen.live.workbook.recall import Memory
from sheetgen.locales import current_language, language, t
from sheetgen.readback.recalc.libreoffice import LibreOffice


@dataclass(frozen=True)
class MergeReport:
    merged: tuple[Handout, ...]
    refused: tuple[Refusal, ...]
    moodle: Path | None  # the zip that gives each member their group's
    notes: tuple[str, ...]
    language: str = field(default_factory=current_language)  # of its messages

    def to_json(self) -> dict[str, Any]:
        return {
            "merged": [workbook.to_json() for workbook in self.merged],
            "refused": [refusal.to_json() for refusal in self.refused],
            "moodle": self.moodle and str(self.moodle),
            "notes": list(self.notes),
        }


@dataclass(frozen=True)
class _Annotated:
    file: Path
    ticket: Ticket
    author: int | None  # the position of the member whose own return it is
    codes: Codes
    names: list[str]  # as typed, a member each


def merge(
    folder: PathLike,
    *returns: PathLike,
    output: PathLike | None = None,
    force: bool = False,
    lang: str | None = None,
) -> MergeReport:
    """Write a workbook for each group in merged/, and its key in keys/, inside `output`."""
    with open_lab(Path(folder), lang) as lab:
        if not isinstance(lab, ExcerptLab):
            raise InputError(t("lab.merge.kind", file=lab.folder / FILE))
        root = Path(output or folder)
        ours = [*own_files(lab.spec, lab.folder), *(root / n for n in (HANDOUTS, KEYS, MERGED))]
        found = Returns(returns, ours)
        files, refused = found.files, found.refused
        people = People(read_roster(lab.spec, lab.folder, read_gradebook(lab.spec, lab.folder)))
        notes: list[str] = []
        groups: dict[int, list[_Annotated]] = {}
        for paper in open_papers(files, lab, LibreOffice(seconds=SECONDS), refused):
            with refusing(paper.file, refused):
                author = _author(paper, people)
                labels = labels_in(paper, PaperValues(paper, paper.book.stored))
                group = groups.setdefault(paper.ticket.group, [])
                if group and group[0].ticket.deal != paper.ticket.deal:
                    raise InputError(t("lab.merge.other_deal", other=group[0].file))
                group.append(
                    _Annotated(paper.file, paper.ticket, author, labels.codes, paper.typed_names)
                )
                if labels.unknown:
                    cells = listed(labels.unknown, quote=False)
                    notes.append(t("lab.merge.unknown", file=paper.file, cells=cells))
        joined = {number: _joined(groups[number], notes) for number in sorted(groups)}
        with language(lab.spec.language):
            paths = {
                number: (
                    root / MERGED / t("lab.file.merged", number=f"{number:02}"),
                    root / KEYS / t("lab.file.merged_key", number=f"{number:02}"),
                )
                for number in joined
            }
        prepare([path for pair in paths.values() for path in pair], found.on_disk, force=force)
        merged, memory = [], Memory()
        with language(lab.spec.language):
            for number, codes in joined.items():
                ticket = replace(groups[number][0].ticket, holder=None, edition=EDITION)
                exercise = Exercise(lab.spec, lab.lesson(ticket, codes))
                names, pair = _typed_names(groups[number]), paths[number]
                written = write_handout(exercise, ticket, *pair, names, memory=memory, force=force)
                merged.append(written)
        shares = [
            (students[0], workbook.file.name, workbook.file.read_bytes())
            for workbook in merged
            for member in groups[workbook.group][0].ticket.members
            if len(students := people.find(member.name, member.seals)) == 1
        ]
        moodle = write_for_moodle(root / f"{MERGED}{FOR_MOODLE}", shares, notes) if merged else None
        return MergeReport(tuple(merged), tuple(refused), moodle, tuple(notes))


def _author(paper: Paper, people: People) -> int | None:
    """Its holder, or None if a partner sent it. Refuses one from outside the group."""
    holder, senders = paper.ticket.holder, sent_by(paper.file, people)
    members = [people.find(member.name, member.seals) for member in paper.ticket.members]
    # Whoever has left the roster may have passed their workbook on.
    if not senders or holder is None or not members[holder]:
        return holder
    ours = [n for n, found in enumerate(members) if set(found) & set(senders)]
    if not ours:
        names = listed(student.name for student in senders)
        raise InputError(t("lab.merge.outsider", name=quoted(members[holder][0].name), names=names))
    return holder if holder in ours else None


def _typed_names(group: Sequence[_Annotated]) -> dict[int, str]:
    """The names that students wrote in place of those handed out, by position in the group."""
    return {
        position: name
        for sent in group
        for position, (name, member) in enumerate(
            zip(sent.names, sent.ticket.members, strict=False)
        )
        if name and name != member.name
    }


def _joined(group: Sequence[_Annotated], notes: list[str]) -> Codes:
    """Each member's column from their own file, then the gold where no discussion is needed."""
    columns = []
    for position, member in enumerate(group[0].ticket.members):
        run = slice(member.first, member.first + member.count)
        column = np.full(len(group[0].codes), GAP, np.int32)
        own = [sent for sent in group if sent.author == position]
        best = max(own or group, key=lambda sent: np.sum(sent.codes[run, position] != GAP))
        column[run] = best.codes[run, position]
        fields = {"name": quoted(member.name), "file": best.file}
        if empty := np.sum(column[run] == GAP):
            key = "gaps" if own else "absent"
            notes.append(t(f"lab.merge.{key}", **fields, count=empty))
        elif not own:
            notes.append(t("lab.merge.borrowed", **fields))
        if any(np.any(sent.codes[run, position] != column[run]) for sent in own):
            notes.append(t("lab.merge.twice", **fields))
        columns.append(column)
    votes = np.column_stack(columns)
    given, highest = votes != GAP, votes.max(axis=1, keepdims=True)
    agreed = (given.sum(axis=1) > 1) & ((votes == highest) == given).all(axis=1)
    return np.column_stack([votes, np.where(agreed, highest[:, 0], GAP)])
