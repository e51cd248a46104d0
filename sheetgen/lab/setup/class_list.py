"""A table of students: the teacher's own, or an export of Moodle or Canvas in English or French."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sheetgen.data.cells import fold, quoted, skeleton, tidy
from sheetgen.data.options import ReadOptions
from sheetgen.data.tables.read import read_table
from sheetgen.errors import InputError
from sheetgen.lab.setup.people import CANVAS, PARTICIPANT, Student, words
from sheetgen.lab.setup.spec import MOST_STUDENTS
from sheetgen.locales import t

# Headers, as `skeleton` gives them.
_FULL_NAME = {"fullname", "nomcomplet"}
_NAME = {"name", "nom", "student", "etudiant", "eleve"}
_NAME |= {"firstname", "lastname", "surname", "prenom", "nomdefamille"}
_GROUP = {"group", "groupe", "pair", "binome"}
_SECTION = {"groups", "groupes", "section", "sections"}
_IDS = {
    "email": {"email", "emailaddress", "mail", "courriel", "adressedecourriel", "adresseemail"},
    "number": {"idnumber", "numerodidentification", "sisuserid", "studentid", "studentnumber"}
    | {"numeroetudiant", "numerodetudiant", "matricule"},
    "login": {"username", "nomdutilisateur", "sisloginid", "login"},
}
_IDENTIFIER = {"id", "identifier", "identifiant"}
_LAST_GRADED = {"lastmodifiedgrade", "dernieremodificationnote"}
_EXPORTED = {"lastdownloadedfromthiscourse", "derniertelechargementdepuiscecours"}

_NO_GROUP = {"defaultgroup", "groupepardefaut", "nogroups", "aucungroupe", "pasdegroupe"}
_PARTICIPANT = re.compile(r"Participant\s*(\d+)", re.I)
_TEST_STUDENT = [words("Test Student"), words("Étudiant test"), words("Étudiant de test")]
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_LONGEST_NAME = 200


class ClassList:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.grid = read_table(path, ReadOptions(), _NAME | _FULL_NAME).grid
        # Not the table's own header: Canvas has rows under it that could pass for more of one.
        tops = (n for n, row in enumerate(self.grid.rows) if _heads_students(row))
        if (top := next(tops, None)) is None:
            raise InputError(t("lab.roster.no_names", file=self.grid.name))
        self.top, self.headers = top, list(map(tidy, self.grid.rows[top]))
        self.is_worksheet = bool(self.headed(_LAST_GRADED))
        self.is_canvas = bool(self.headed({"id"}) and self.headed({"sisloginid", "sisuserid"}))
        self.is_export = self.is_worksheet or self.is_canvas or bool(self.headed(_EXPORTED))
        self._names = self.headed(_FULL_NAME) or self.headed(_NAME) or self.headed(_IDENTIFIER)
        self._ids = {
            kind: column for kind, known in _IDS.items() for column in self.headed(known)[:1]
        }
        self.students = dict(self._students())  # by row of the grid, from 0

    def headed(self, known: Collection[str]) -> list[int]:
        return [n for n, header in enumerate(self.headers) if skeleton(header) in known]

    def cell(self, row: int, column: int) -> str:
        return tidy("".join(self.grid.rows[row][column : column + 1]))

    def _under(self, known: Collection[str], row: int) -> str:
        return "".join(self.cell(row, column) for column in self.headed(known)[:1])

    def _students(self) -> Iterator[tuple[int, Student]]:
        rows = range(self.top + 1, len(self.grid.rows))
        rows_filled = [row for row in rows if any(map(str.strip, self.grid.rows[row]))]
        names: dict[int, str] = {}
        if len(rows_filled) <= MOST_STUDENTS + 3:  # a few rows may be no student's
            names = {row: self._name(row) for row in rows_filled if self._is_student(row)}
        if not 0 < len(names) <= MOST_STUDENTS:
            raise InputError(t("lab.roster.size", file=self.grid.name, limit=MOST_STUDENTS))
        times = Counter(map(fold, names.values()))
        namesakes: dict[str, list[Student]] = {}
        for number, (row, name) in enumerate(names.items(), 1):
            student = self._student(number, row, name, has_namesake=times[fold(name)] > 1)
            earlier = namesakes.setdefault(fold(name), [])
            if not 0 < len(name) <= _LONGEST_NAME or not all(_differ(student, s) for s in earlier):
                fields = {"file": self.grid.name, "row": row + 1, "name": quoted(name)}
                raise InputError(t("lab.roster.name", **fields))
            earlier.append(student)
            yield row, student

    def _name(self, row: int) -> str:
        return " ".join(word for column in self._names for word in self.cell(row, column).split())

    def _is_student(self, row: int) -> bool:
        """Canvas adds rows of settings, which have no ID, and the teacher's own test student."""
        if skeleton(self._name(row)) == "pointspossible":
            return False
        if not (self.is_canvas or (self.headed({"id"}) and self.headed({"section"}))):
            return True
        is_test = words(self._name(row)) in _TEST_STUDENT
        is_test |= bool(_TEST_LOGIN.fullmatch(self._under({"sisloginid"}, row)))
        return not is_test and bool(self._under({"id"}, row) or not self.is_canvas)

    def _student(self, number: int, row: int, name: str, *, has_namesake: bool) -> Student:
        ids = {kind: self.cell(row, column) for kind, column in self._ids.items()}
        identifier = self._under(_IDENTIFIER, row)
        if participant := _PARTICIPANT.fullmatch(identifier):
            ids[PARTICIPANT] = participant[1]
        elif self.is_canvas or has_namesake:  # or it may be a row's number, which does not last
            ids[CANVAS if self.is_canvas else "id"] = identifier
        group, sections = self._under(_GROUP, row), self._under(_SECTION, row)
        parts = re.split(r",| and | et " if self.is_canvas else ",", sections)
        kept = [*self.headed(_IDENTIFIER), *self._ids.values(), *self.headed(_SECTION)]
        others = set(range(len(self.headers))) - {*self._names, *self.headed(_GROUP)[:1]}
        return Student(
            number,
            name,
            "" if skeleton(group) in _NO_GROUP else fold(group),
            frozenset(fold(part) for part in parts if skeleton(part) not in {"", *_NO_GROUP}),
            {kind: value for kind, value in ids.items() if value not in ("", "-")},
            {
                self.headers[n]: self.cell(row, n)
                for n in sorted(kept if self.is_export else others)
                if self.headers[n]
            },
        )


def _heads_students(row: Sequence[str]) -> bool:
    """Under anonymous marking, Moodle's worksheet has no names."""
    return not (_NAME | _FULL_NAME | _LAST_GRADED).isdisjoint(map(skeleton, row))


def _differ(one: Student, other: Student) -> bool:
    return any(one.seals[kind] != other.seals[kind] for kind in one.ids.keys() & other.ids.keys())
