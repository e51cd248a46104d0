"""Groups whose work is more alike than chance would make it. It costs them nothing."""

from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from sheetgen.data.cells import listed
from sheetgen.data.model import GAP
from sheetgen.lab.files import file_name
from sheetgen.lab.marking.marks import Mark
from sheetgen.lab.marking.review import ReviewEntry
from sheetgen.live.references import split_formula
from sheetgen.locales import t

_FEWEST_LABELS = 10  # in a column
_UNEXPLAINED = {"other", "lucky", "error", "text"}
_UNUSUAL = 0.2  # of the groups, at most


def likenesses(marks: Sequence[Mark]) -> Iterator[tuple[Path, ReviewEntry]]:
    marks = [mark for mark in marks if not mark.is_key]
    groups = len({_members(mark) for mark in marks})
    for key, traits, most in (
        ("same_labels", _columns, groups),
        ("same_formulas", _odd_formulas, max(3, _UNUSUAL * groups)),
    ):
        holders: dict[Hashable, list[Mark]] = {}
        for mark in marks:
            for trait in traits(mark):
                holders.setdefault(trait, []).append(mark)
        alike: dict[Path, dict[str, None]] = {}
        for sharing in holders.values():
            if 1 < len(set(map(_members, sharing))) <= most:
                for mark in sharing:
                    others = (o for o in sharing if _members(o).isdisjoint(_members(mark)))
                    names = (file_name(other.file) for other in others)
                    alike.setdefault(mark.file, {}).update(dict.fromkeys(names))
        for file, named in alike.items():
            if named:
                files = listed(named, 5, quote=False)
                yield file, ReviewEntry("", t(f"lab.review.{key}", files=files))


def _members(mark: Mark) -> frozenset[object]:
    return frozenset((m.name, *sorted(m.seals.items())) for m in mark.ticket.members)


def _columns(mark: Mark) -> set[Hashable]:
    """Each column's labels in their order, as a paste gives them, and a member's by excerpt."""
    found: set[Hashable] = set()
    for position, column in enumerate(mark.labels):
        pairs = zip(mark.ticket.items, column, strict=True)
        given = [(text, code) for text, code in pairs if code != GAP]
        codes = tuple(code for _, code in given)
        if len(codes) >= _FEWEST_LABELS and len(set(codes)) > 1:
            found.add(codes)
            if position < len(mark.ticket.members):
                found.add(frozenset(given))
    return found


def _odd_formulas(mark: Mark) -> set[Hashable]:
    return {
        (step.key, answer.formula)
        for step in mark.steps
        for answer in step.lost
        if answer.why in _UNEXPLAINED and answer.formula and split_formula(answer.formula)[1]
    }
