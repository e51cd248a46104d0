"""Whose work a file is: by its handout, by the names typed in it, and by who handed it in."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sheetgen.lab.files import number_in_name
from sheetgen.lab.marking.marks import Mark
from sheetgen.lab.returns.senders import sender_of, sent_by
from sheetgen.lab.setup.groups import chosen_groups
from sheetgen.lab.setup.people import CANVAS, People, Student, words


class Claim(Struct, frozen=True):
    """That a file is a student's work."""

    student: Student
    mark: Mark
    doubt: str | None = None  # a key of the `lab.owners` texts; None where it is clear
    is_former: bool = False  # the roster has since put them in another group


class Owners:
    def __init__(
        self, marks: Sequence[Mark], students: Sequence[Student], *, has_roster: bool
    ) -> None:
        """Without a roster, the handouts' names are there to be replaced."""
        self._has_roster, self._people = has_roster, People(students)
        self._chosen = [set(group) for group in chosen_groups(students)]
        senders = {mark.file: sender for mark in marks if (sender := sender_of(mark.file))}
        found = {file for file, sender in senders.items() if sender.among(self._people)}
        # If none is known, these are names of groups, or were never meant as anyone's.
        known = {senders[file].kind for file in found}
        if not any(CANVAS in student.ids for student in students):
            known.discard(CANVAS)
        self._strangers = {
            file
            for file, sender in senders.items()
            if has_roster and sender.kind in known and file not in found
        }
        self._by_workbook: dict[object, list[Mark]] = {}
        for mark in marks:
            self._by_workbook.setdefault((mark.ticket.deal, mark.ticket.holder), []).append(mark)

    def claims(self, mark: Mark) -> Iterator[Claim]:
        members = [self._people.find(member.name, member.seals) for member in mark.ticket.members]
        senders = sent_by(mark.file, self._people)
        if mark.is_key:
            yield from (Claim(student, mark, "key") for student in senders)
            return
        kept, newcomers, has_unknown = self._typed(mark, members)
        named = [*(s for n in kept for s in members[n]), *newcomers]
        dealt = {student for found in members for student in found}
        intruders = [
            s for s in senders if s not in named and not self._is_namesake(s, senders, named)
        ]
        # With none of its members left, it is a copy, whoever the roster puts together.
        is_regrouped = kept and any(group.issuperset(named) for group in self._chosen)
        doubt = None
        if intruders or mark.file in self._strangers or self._is_misnamed(mark):
            doubt = "sender"
        elif has_unknown or (newcomers and not is_regrouped):
            doubt = "names"
        elif not self._has_roster and self._has_rival(mark):
            doubt = "rival"

        anyone_labelled = any(map(mark.labels_of, range(len(members))))
        for student, n in newcomers.items():
            idle = "unlabelled" if anyone_labelled and not mark.labels_of(n) else None
            yield Claim(student, mark, "typed_in" if doubt else idle)
        yield from (Claim(s, mark, "sent") for s in intruders if s not in dealt)
        for n, found in enumerate(members):
            why = doubt
            if n not in kept:
                if newcomers and not doubt:
                    continue  # the roster has put another in their place
                why = "replaced"
            elif len(found) > 1:
                why = "namesake"
            elif anyone_labelled and not mark.labels_of(n):
                why = "unlabelled"
            elif mark.labels and not anyone_labelled and mark.ticket.holder not in (None, n):
                continue  # a partner's untouched workbook is no return of theirs
            for student in found:
                yield Claim(
                    student, mark, why, student not in senders and self._has_left(student, named)
                )

    def _has_left(self, student: Student, named: Sequence[Student]) -> bool:
        return any(student in group and not group.issuperset(named) for group in self._chosen)

    def _typed(
        self, mark: Mark, members: Sequence[list[Student]]
    ) -> tuple[set[int], dict[Student, int], bool]:
        """The positions of the members still named, and of others named; whether one is unknown."""
        kept, newcomers, has_unknown = set[int](), dict[Student, int](), False
        for position, (typed, member) in enumerate(
            zip(mark.typed_names, mark.ticket.members, strict=False)
        ):
            if typed == member.name:
                kept.add(position)
            elif typed:
                whole = self._people.named_in(typed)
                meant = whole or (self._people.meant_by(typed) if self._has_roster else [])
                ours = {n for n, found in enumerate(members) if set(found) & set(meant)}
                kept |= ours if meant or self._has_roster else {position}
                has_unknown |= self._has_roster and not meant
                names = {words(student.name) for n in ours for student in members[n]}
                if whole or not ours:
                    newcomers |= {s: position for s in meant if words(s.name) not in names}
        return kept if mark.names else set(range(len(members))), newcomers, has_unknown

    @staticmethod
    def _is_namesake(
        student: Student, senders: Sequence[Student], named: Sequence[Student]
    ) -> bool:
        return any(other in named and words(other.name) == words(student.name) for other in senders)

    @staticmethod
    def _is_misnamed(mark: Mark) -> bool:
        """Whether the file has the name of another group's."""
        ticket = mark.ticket
        numbers = {
            "handout": [member.number for member in ticket.members],
            "merged": [ticket.group],
        }
        return any(
            number_in_name(mark.file, kind) not in (None, *ours) for kind, ours in numbers.items()
        )

    def _has_rival(self, mark: Mark) -> bool:
        """Whether another copy of the same handout bears wholly other names."""

        def typed(one: Mark) -> set[str]:
            ours = {member.name for member in one.ticket.members}
            return {word for name in one.names if name not in ours for word in words(name)}

        others = map(typed, self._by_workbook[mark.ticket.deal, mark.ticket.holder])
        return any(theirs and typed(mark) and theirs.isdisjoint(typed(mark)) for theirs in others)


def with_former_students(students: Sequence[Student], marks: Sequence[Mark]) -> list[Student]:
    """The roster, then those who were handed a workbook and are no longer on it."""
    people, former = People(students), dict[object, Student]()
    for member in (member for mark in marks if not mark.is_key for member in mark.ticket.members):
        if not people.find(member.name, member.seals) and member.name not in former:
            former[member.name] = Student(len(students) + len(former) + 1, member.name)
    return [*students, *former.values()]
