"""Who handed a file in, as its path tells."""

import re
from pathlib import Path

from msgspec import Struct

from sheetgen.data.cells import skeleton
from sheetgen.lab.setup.people import CANVAS, PARTICIPANT, People, Student

_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(r"(?P<name>[^\W_]+)(_(?i:LATE))?_(?P<id>\d+)_\d+_.")


class Sender(Struct, frozen=True):
    """As a platform names the owner of a submission."""

    name: str
    kind: str  # of identifier
    id: str

    def among(self, people: People) -> list[Student]:
        sealed = people.sealed(Student(0, "", ids={self.kind: self.id}).seals)
        if self.kind == CANVAS:
            return sealed or [s for s in people.students if _runs_together(s, self.name)]
        named = people.named_in(self.name)  # a group's number may be some student's too
        return [student for student in named if student in sealed] or named or sealed


def sender_of(file: Path) -> Sender | None:
    for part in file.parts:
        if found := _MOODLE.match(part):
            return Sender(found["name"], PARTICIPANT, found["id"])
    found = _CANVAS.match(file.name)
    return Sender(found["name"], CANVAS, found["id"]) if found else None


def sent_by(file: Path, people: People) -> list[Student]:
    """Who uploaded it, or else whom it or its folder is named after. Empty if nothing tells."""
    uploaders = sender.among(people) if (sender := sender_of(file)) else []
    return uploaders or people.named_in(file.stem) or people.named_in(file.parent.name)


def _runs_together(student: Student, name: str) -> bool:
    """Canvas writes Jane Doe as doejane."""
    letters, given = skeleton(student.name), skeleton(name)
    return CANVAS not in student.ids and len(letters) == len(given) and given in letters * 2
