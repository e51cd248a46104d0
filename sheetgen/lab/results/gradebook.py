"""Each student's mark: that of their best workbook, as the teacher has decided and adjusted it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.data.cells import fold, listed, quoted
from sheetgen.lab.files import valid_text
from sheetgen.lab.marking.marks import Mark
from sheetgen.lab.marking.review import ReviewEntry
from sheetgen.lab.results.likeness import likenesses
from sheetgen.lab.results.owners import Claim, Owners, with_former_students
from sheetgen.lab.results.record import Edits, ListedStudent
from sheetgen.lab.returns.paper import Refusal
from sheetgen.lab.returns.senders import sender_of
from sheetgen.lab.setup.people import People, Student
from sheetgen.lab.wording import mistake_name
from sheetgen.locales import t

_INTRUDING = {"typed_in", "sent", "key"}  # doubts that no file of the student's own sets aside


class StudentMark(Struct):
    student: Student
    label: str  # their name, and what tells them from a namesake
    own: list[Mark]  # the files that are clearly theirs, the best first
    disputed: Claim | None  # a file on which their mark waits for the teacher
    edits: Edits = Edits()
    has_refused_file: bool = False

    @property
    def shown(self) -> Mark | None:
        """The file whose points are on their row of the marks workbook."""
        return self.disputed.mark if self.disputed else next(iter(self.own), None)

    @property
    def case(self) -> int | None:
        """Identifies the question put to the teacher, so that her answer outlives a new marking."""
        if not self.disputed:
            return None
        mark = self.disputed.mark
        facts = mark.ticket.deal, mark.typed_names, self.disputed.doubt, sender_of(mark.file)
        return crc32(ascii(facts).encode())

    @property
    def is_undecided(self) -> bool:
        return bool(self.disputed) and self.edits.counts is None and self.edits.total is None

    @property
    def is_unmarked(self) -> bool:
        """Whether an answer waits for her points. Those of a file that is not on their row can
        only come as an adjustment."""
        if self.edits.total is not None or not (mark := self.counted):
            return False
        if mark is not self.shown:
            return bool(mark.pending) and self.edits.adjustment is None
        return any(self.edits.steps.get(key) is None for key in mark.pending)

    @property
    def is_waiting(self) -> bool:
        return self.is_undecided or self.is_unmarked

    @property
    def counted(self) -> Mark | None:
        if self.disputed and not self.edits.counts:
            return None if self.is_undecided else next(iter(self.own), None)
        return self.shown

    @property
    def shown_points(self) -> dict[str, float | None]:
        return {**_points_of(self.shown), **self.edits.steps}

    @property
    def points(self) -> dict[str, float | None]:
        """By step."""
        if self.disputed and not self.edits.counts:
            return {**_points_of(self.counted)}
        return self.shown_points

    @property
    def total(self) -> float | None:
        """None is no mark, which is not a 0."""
        if self.edits.total is not None:
            return round(self.edits.total, 2)
        terms = [
            term for term in (*self.points.values(), self.edits.adjustment) if term is not None
        ]
        return round(float(sum(terms)), 2) if terms and not self.is_waiting else None

    @property
    def adjustment(self) -> float:
        """What the teacher added to the points of the steps, one way or another."""
        return round((self.total or 0) - sum(filter(None, self.points.values())), 2)

    def listed(self) -> ListedStudent:
        points = _points_of(self.shown)
        own = self.own[0].points if self.disputed and self.own else None
        student, replies, positions = self.student, {}, {}
        for step in self.shown.steps if self.shown else ():
            if step.reply and step.is_pending:
                replies[step.key] = crc32(ascii(step.reply.text).encode())
            elif step.reply and step.reply.position is not None:
                positions[step.key] = step.reply.position
        return ListedStudent(
            self.label, student.name, student.seals, points, self.case, own, replies, positions
        )


class Gradebook:
    def __init__(
        self,
        marks: Sequence[Mark],
        refused: Sequence[Refusal],
        students: Sequence[Student],
        *,
        has_roster: bool,
    ) -> None:
        students = with_former_students(students, marks)
        self._people, self.refused, self.out_of = People(students), refused, marks[0].out_of
        owners = Owners(marks, students, has_roster=has_roster)
        likeness = list(likenesses(marks))
        self.marks: list[Mark] = []  # with all that there is to review
        claims: dict[Student, list[Claim]] = {student: [] for student in students}
        for mark in marks:
            found = list(owners.claims(mark))
            review = [*_doubts(mark, found), *mark.review]
            review += [entry for file, entry in likeness if file == mark.file]
            self.marks.append(replace(mark, review=review))
            for claim in found:
                claims[claim.student].append(replace(claim, mark=self.marks[-1]))
        labels = _labels(students)
        self.students = {s: _student_mark(s, labels[s], claims[s]) for s in students}
        for sender in filter(None, (sender_of(refusal.file) for refusal in refused)):
            for student in sender.among(self._people):
                self.students[student].has_refused_file = True
        self.stale: list[str] = []  # what to check among the teacher's edits

    def apply(self, edited: Sequence[tuple[ListedStudent, Edits]]) -> None:
        """What the teacher wrote in an earlier marks workbook."""
        for before, edits in edited:
            found = self._people.find(before.name, before.seals)
            if len(found) != 1:
                self.stale.append(t("lab.note.unplaced", name=quoted(before.label)))
                continue
            entry = self.students[found[0]]
            entry.edits = edits if before.case == entry.case else _reopened(edits, before, entry)
            entry.edits = _with_their_replies(entry.edits, before, entry.listed())
            is_adjusted = edits.steps or edits.adjustment or edits.total is not None
            if before.points != entry.listed().points and (is_adjusted or edits.comment):
                self.stale.append(t("lab.note.readjust", name=quoted(before.label)))

    @property
    def counted(self) -> list[Mark]:
        """The files that give someone their mark."""
        marks = (entry.counted for entry in self.students.values())
        return list({mark.file: mark for mark in marks if mark}.values())

    @property
    def outdone(self) -> list[tuple[Mark, Mark]]:
        """Each file that counts for nobody, with the one that counts in its place."""
        counted = {mark.file for mark in self.counted}
        pairs = ((mark, entry.own[0]) for entry in self.students.values() for mark in entry.own[1:])
        return list(
            {mark.file: (mark, best) for mark, best in pairs if mark.file not in counted}.values()
        )

    def commonest_mistake(self, key: str) -> tuple[str | None, int | None]:
        """Its name in that step, and how many groups made it."""
        steps = (step for mark in self.counted for step in mark.steps if step.key == key)
        for why, groups in Counter(why for step in steps for why in step.mistakes).most_common(1):
            return mistake_name(why), groups
        return None, None

    def rows(self) -> Iterator[list[object]]:
        details = list(next(iter(self.students)).details)
        words = ("name", "group", "points", "out_of", "file", "names", "comment")
        titles = [t(f"lab.column.{word}") for word in words]
        yield [titles[0], *details, *titles[1:]]
        for student, entry in self.students.items():
            mark, total = entry.counted, entry.total
            yield [
                student.name,
                *(student.details.get(key, "") for key in details),
                mark and mark.ticket.group,
                total,
                None if total is None else self.out_of,
                mark and valid_text(mark.file.name),
                mark and ", ".join(mark.names),
                entry.edits.comment,
            ]

    def notes(self) -> Iterator[str]:
        entries = self.students.values()
        for file, count in Counter(best.file for _, best in self.outdone).items():
            yield t("lab.note.several", count=count + 1, file=file)
        blank = [entry for entry in entries if not entry.shown and entry.total is None]
        absent = [entry.label for entry in blank if not entry.has_refused_file]
        unread = [entry.label for entry in blank if entry.has_refused_file]
        waiting = [entry.label for entry in entries if entry.is_undecided]
        unmarked = [entry.label for entry in entries if entry.is_unmarked]
        lists = {"absent": absent, "unread": unread, "waiting": waiting, "unmarked": unmarked}
        for key, names in lists.items():
            if names:
                yield t(f"lab.note.{key}", count=len(names), names=listed(names))
        yield from self.stale


def _reopened(edits: Edits, before: ListedStudent, entry: StudentMark) -> Edits:
    """Another file is now on their row. The points given for their own must outlive a no."""
    steps = {key: points for key, points in edits.steps.items() if points is not None}
    if before.case is None and entry.own and steps:
        given = sum(points - before.points.get(key, 0) for key, points in steps.items())
        edits = replace(edits, steps={}, adjustment=round((edits.adjustment or 0) + given, 2))
    return replace(edits, counts=None)


def _with_their_replies(edits: Edits, earlier: ListedStudent, later: ListedStudent) -> Edits:
    """Points go with the answer that they were given for, whose question may have a new number."""
    before, now = earlier.replies, later.replies
    steps = {
        key: n for key, n in edits.steps.items() if key not in before | now | earlier.positions
    }
    keys = {position: key for key, position in later.positions.items()}
    for old, position in earlier.positions.items():
        if old in edits.steps and position in keys:
            steps[keys[position]] = edits.steps[old]
    for key, reply in now.items():
        is_in_place = before.get(key) == reply and before.keys() == now.keys()
        same = [key] if is_in_place else [old for old in before if before[old] == reply]
        given = {edits.steps.get(old) for old in same}
        if len(given) == 1 and None not in given:  # or she marked two such answers differently
            steps[key] = given.pop()
    return replace(edits, steps=steps)


def _points_of(mark: Mark | None) -> dict[str, float]:
    steps = mark.steps if mark else []
    return {step.key: step.points for step in steps if step.out_of and not step.is_pending}


def _at_best(mark: Mark) -> float:
    return mark.points + sum(mark.pending.values())


def _student_mark(student: Student, label: str, claims: Sequence[Claim]) -> StudentMark:
    claims = sorted(claims, key=lambda claim: (-_at_best(claim.mark), -claim.mark.label_count))
    if any(not (claim.doubt or claim.is_former) for claim in claims):
        # They have worked with their new group: only work of theirs in the old one is a question.
        claims = [
            replace(claim, doubt="former") if claim.is_former else claim
            for claim in claims
            if not (claim.is_former and claim.doubt)
        ]
    own = [claim.mark for claim in claims if not claim.doubt]

    def matters(claim: Claim) -> bool:
        if not own or claim.doubt in _INTRUDING:
            return True
        # A copy of their own file, under other names, is not their concern.
        return claim.doubt != "replaced" and _at_best(claim.mark) > _at_best(own[0])

    disputed = next((claim for claim in claims if claim.doubt and matters(claim)), None)
    return StudentMark(student, label, own, disputed)


def _doubts(mark: Mark, claims: Sequence[Claim]) -> Iterator[ReviewEntry]:
    if mark.is_key:
        yield ReviewEntry.of("key")
    for doubt in dict.fromkeys(claim.doubt for claim in claims if claim.doubt):
        names = listed(claim.student.name for claim in claims if claim.doubt == doubt)
        yield ReviewEntry("", t(f"lab.owners.{doubt}.text", names=names, typed=listed(mark.names)))


def _labels(students: Sequence[Student]) -> dict[Student, str]:
    times = Counter(fold(student.name) for student in students)
    return {
        s: f"{s.name} ({', '.join(s.ids.values()) or s.number})"
        if times[fold(s.name)] > 1
        else s.name
        for s in students
    }
