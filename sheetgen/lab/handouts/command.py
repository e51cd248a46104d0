"""`sheetgen lab handout`: a workbook for each student, and its key."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sheetgen.data.cells import listed
from sheetgen.errors import InputError
from sheetgen.lab.deals import Lab, open_lab
from sheetgen.lab.files import (
    FOR_MOODLE,
    GROUPS,
    HANDOUTS,
    KEYS,
    PathLike,
    csv_content,
    number_in_name,
    prepare,
    write_for_moodle,
)
from sheetgen.lab.handouts.ticket import Ticket
from sheetgen.lab.handouts.workbook import Handout, write_handout
from sheetgen.lab.processes import in_shares
from sheetgen.lab.returns.paper import manifest_and_ticket
from sheetgen.lab.setup.groups import chosen_groups
from sheetgen.lab.setup.loading import own_files
from sheetgen.lab.setup.people import PARTICIPANT, People, Student
from sheetgen.lab.setup.roster import read_gradebook, read_roster
from sheetgen.live.workbook.recall import Memory
from sheetgen.locales import current_language, language, t
from sheetgen.output import write_atomically
from sheetgen.progress import tracked
from sheetgen.readback.recalc.engines import open_book

Issued = dict[Student, tuple[Ticket, Path]]


@dataclass(frozen=True)
class HandoutReport:
    handouts: tuple[Handout, ...]  # written this time
    groups: Path  # who gets which workbook
    moodle: Path | None  # the zip that gives each student theirs
    notes: tuple[str, ...]
    language: str = field(default_factory=current_language)  # of its messages

    def to_json(self) -> dict[str, Any]:
        return {
            "handouts": [handout.to_json() for handout in self.handouts],
            "groups": str(self.groups),
            "moodle": self.moodle and str(self.moodle),
            "notes": list(self.notes),
        }


def handout(
    folder: PathLike,
    *,
    output: PathLike | None = None,
    force: bool = False,
    lang: str | None = None,
) -> HandoutReport:
    """Write handouts/, keys/ and groups.csv in `output`, by default the lab's own folder.

    Where they exist, add workbooks for the students whom the roster has since gained or put in
    another group. With `force`, deal the whole class again.
    """
    with open_lab(Path(folder), lang) as lab:
        root = Path(output or folder)
        groups, archive = root / GROUPS, root / f"{HANDOUTS}{FOR_MOODLE}"
        students = read_roster(lab.spec, lab.folder, read_gradebook(lab.spec, lab.folder))
        issued = {} if force else _issued(lab, root, students)
        lacks_zip = not archive.exists() and any(PARTICIPANT in student.ids for student in students)
        if len(issued) == len(students) and not lacks_zip:
            issued = {}  # there is nothing to add, so dealing again is what was asked for
        dealt = _dealt(lab, root, students, issued)
        with language(lab.spec.language):
            keys = {
                student: root / KEYS / t("lab.file.key", number=f"{_number(ticket):02}")
                for student, (ticket, _) in dealt.items()
            }
        written = [*(file for _, file in dealt.values()), *keys.values()]
        prepare(
            written if issued else [groups, *written], own_files(lab.spec, lab.folder), force=force
        )

        def write(share: Sequence[Student]) -> list[Handout]:
            done, memory = [], Memory()
            for student in tracked(share, t("lab.progress.writing")):
                ticket, file = dealt[student]
                with language(lab.spec.language):
                    done.append(
                        write_handout(
                            lab.exercise(ticket),
                            ticket,
                            file,
                            keys[student],
                            memory=memory,
                            force=force,
                        )
                    )
            return done

        handouts = [one for share in in_shares(write, [*dealt]) for one in share]

        everyone = [(student, *(dealt.get(student) or issued[student])) for student in students]
        header = [t(f"lab.column.{word}") for word in ("name", "group", "file")]
        rows = [[student.name, ticket.group, file.name] for student, ticket, file in everyone]
        write_atomically(groups, csv_content([header, *rows]))
        notes = [*lab.notes, *_notes(lab, root, dealt, issued)]
        files = [(student, file.name, file.read_bytes()) for student, _, file in everyone]
        moodle = write_for_moodle(archive, files, notes)
        return HandoutReport(tuple(handouts), groups, moodle, tuple(notes))


def _number(ticket: Ticket) -> int:
    return ticket.members[ticket.holder or 0].number


def _issued(lab: Lab, root: Path, students: Sequence[Student]) -> Issued:
    """The workbooks of the last handout, but for the students whose group is now another."""
    people, issued = People(students), Issued()
    chosen = chosen_groups(students) if lab.spec.members > 1 else []
    group_of = {student: set(group) for group in chosen for student in group}
    current = b""
    with suppress(OSError):
        current = (root / GROUPS).read_bytes()
    for file in sorted((root / HANDOUTS).glob("*.xlsx")):
        with suppress(InputError):
            if number_in_name(file, "handout") and file.name.encode() in current:
                _, ticket = manifest_and_ticket(open_book(file), lab.spec)
                members = [people.find(member.name, member.seals) for member in ticket.members]
                group = {student for found in members for student in found}
                holder = members[ticket.holder or 0]
                if len(holder) == 1 and group_of.get(holder[0], group) == group:
                    issued[holder[0]] = ticket, file
    return issued


def _dealt(lab: Lab, root: Path, students: Sequence[Student], issued: Issued) -> Issued:
    """To those who have no workbook. Their numbers follow all that have been given."""
    files = (root / HANDOUTS).glob("*.xlsx") if issued else ()
    last = max((number_in_name(file, "handout") or 0 for file in files), default=0)
    waiting = dict(enumerate((s for s in students if s not in issued), last + 1))
    if not waiting:
        return {}
    numbered = [replace(student, number=number) for number, student in waiting.items()]
    last_group = max((ticket.group for ticket, _ in issued.values()), default=0)
    tickets = sorted(lab.deal(numbered, last_group + 1), key=_number)
    with language(lab.spec.language):
        names = [t("lab.file.handout", number=f"{_number(ticket):02}") for ticket in tickets]
    pairs = zip(tickets, names, strict=True)
    return {waiting[_number(ticket)]: (ticket, root / HANDOUTS / name) for ticket, name in pairs}


def _notes(lab: Lab, root: Path, dealt: Issued, issued: Issued) -> list[str]:
    notes = []
    if issued and dealt:
        notes.append(t("lab.note.added", names=listed(student.name for student in dealt)))
    alone = [student.name for student, (ticket, _) in dealt.items() if len(ticket.members) == 1]
    if alone and lab.spec.members > 1:
        notes.append(t("lab.note.alone", names=listed(alone)))
    current = {file for _, file in (issued | dealt).values()}
    if others := sorted(set((root / HANDOUTS).glob("*.xlsx")) - current):
        notes.append(t("lab.note.others", count=len(others), first=others[0]))
    return notes
