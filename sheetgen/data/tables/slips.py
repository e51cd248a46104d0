"""Cells that are probably not meant as single labels. They are pointed out, never corrected."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from sheetgen.data.cells import quoted, skeleton
from sheetgen.data.limits import MAX_LABELS, MOST_NOTES
from sheetgen.data.model import GAP, Codes, Label
from sheetgen.data.tables.column import DataColumn
from sheetgen.errors import InputError
from sheetgen.locales import t

_ENOUGH_CELLS = 20  # in fewer, any label may be rare
_SENTENCE = 30  # characters
_SIGNS = re.compile(r"[+<>]|-(?!\w)|(?<!\w)-")  # HER2+ is not HER2-
_SHORTEST_WORD = 4  # in a shorter one, a letter is a meaning: B-LOC, I-LOC
_LIST = re.compile(r"""[\[({]\s*(['"].*|[\d., ]*,[\d., ]*)?[\])}]|\{.*:\s*\[.*\}""", re.DOTALL)
_SURE_MARKS, _OTHER_MARKS = ";|#\n", ",+/& "


def check_few_labels(columns: Sequence[DataColumn], gaps: Collection[Label]) -> None:
    """Refuse a column of too many labels, before the work of spelling and sorting them all."""
    for column in columns:
        labels = [v for v in dict.fromkeys(column.identities.values()) if v not in gaps]
        if len(labels) > MAX_LABELS:
            raise _not_labels(column, labels[0], len(labels))


def _not_labels(column: DataColumn, first: Label, n: int) -> InputError:
    key = "free_text" if isinstance(first, str) else "measurements"
    fields = {"name": quoted(column), "n": n, "limit": MAX_LABELS}
    return InputError(t(f"input.label.{key}", file=column.file, **fields))


def check_not_free_text(
    columns: Sequence[DataColumn], codes: Sequence[Codes], labels: Sequence[Label]
) -> None:
    """Refuse a column of sentences, names or measurements."""
    uses = _uses(codes, labels)
    for column, coded in zip(columns, codes, strict=True):
        given = coded[coded != GAP]
        alone = [labels[code] for code in given[uses[given] == 1]]
        are_sentences = len(alone) > 3 and np.mean([len(str(x)) for x in alone]) > _SENTENCE
        mostly_alone = len(alone) > 0.8 * len(given)
        if mostly_alone and (len(given) >= _ENOUGH_CELLS or are_sentences):
            raise _not_labels(column, labels[given[0]], len(np.unique(given)))


def slip_notes(
    columns: Sequence[DataColumn], codes: Sequence[Codes], labels: Sequence[Label]
) -> Iterator[str]:
    """A note, with its first cell, for each label that looks like a slip. Labels are sorted."""
    uses = dict(zip(labels, _uses(codes, labels).tolist(), strict=True))
    for label, why in islice(_suspicions(uses), MOST_NOTES):
        code = labels.index(label)
        column, coded = next(pair for pair in zip(columns, codes, strict=True) if code in pair[1])
        place = column.place(int(np.argmax(coded == code)))
        yield t("read.note.slip", place=place, value=quoted(label), n=uses[label], why=why)


def _suspicions(uses: dict[Label, int]) -> Iterator[tuple[Label, str]]:
    total = sum(uses.values())
    numbers = [label for label in uses if not isinstance(label, str)]
    numeric = sum(map(uses.__getitem__, numbers))
    for label in (label for label in uses if isinstance(label, str)):
        commoner = (other for other, count in uses.items() if count > uses[label])
        near = [x for x in commoner if _resembles(label, str(x), uses[x] >= 5 * uses[label])]
        if near:
            yield label, t("input.slip.near", label=quoted(near[0]))
        elif numeric > 0.8 * total:
            yield label, t("input.slip.word")
        elif uses[label] == 1 and total > 10 * len(uses):
            yield label, t("input.slip.once")
    if numeric < 0.1 * total:
        yield from ((number, t("input.slip.number")) for number in numbers)
    elif len(numbers) > 2:
        for end, neighbour, other_end in ((0, 1, -1), (-1, -2, 0)):
            gap = abs(numbers[end] - numbers[neighbour])
            if gap > max(abs(numbers[neighbour] - numbers[other_end]), 3):
                yield numbers[end], t("input.slip.far")


def _resembles(label: str, other: str, is_much_rarer: bool) -> bool:
    """The same but for accents and punctuation or, if much rarer, but for a key hit in one word."""
    ours, theirs = skeleton(label), skeleton(other)
    if not ours or not theirs or _SIGNS.findall(label) != _SIGNS.findall(other):
        return False
    if ours == theirs or not is_much_rarer:
        return ours == theirs and (is_much_rarer or len(ours) > 2)
    own, their = (list(map(skeleton, re.findall(r"[^\W_]+", text))) for text in (label, other))
    changed = [pair for pair in zip(own, their, strict=False) if pair[0] != pair[1]]
    return ours == theirs * 2 or (
        len(own) == len(their) and len(changed) == 1 and _is_mistyped(*changed[0])
    )


def _is_mistyped(word: str, model: str) -> bool:
    """One letter more, less, other or out of place; not the first, which may negate (atypical)."""
    if len(model) < _SHORTEST_WORD or word[0] != model[0] or not (word + model).isalpha():
        return False
    ours, theirs = (
        {text, *(text[:n] + text[n + 1 :] for n in range(len(text)))}
        for text in (word[:50], model[:50])
    )
    return not ours.isdisjoint(theirs)


def _uses(codes: Sequence[Codes], labels: Sequence[Label]) -> NDArray[np.intp]:
    return np.bincount(np.concatenate(codes) - GAP, minlength=len(labels) + 1)[1:]


class SeveralLabels(InputError):
    """`mark` is what seems to part them."""

    def __init__(self, place: str, value: str, mark: str) -> None:
        self.place, self.value, self.mark = place, value, mark
        super().__init__(place, value, mark)

    def __str__(self) -> str:
        return t("input.label.set", place=self.place, value=self.value)


def check_single_labels(columns: Sequence[DataColumn], gaps: Collection[Label]) -> None:
    found = {value: (c, text) for c in columns for text, value in c.identities.items()}
    labels = [label for label in found if isinstance(label, str) and label not in gaps]
    sets = [(label, "") for label in labels if _LIST.fullmatch(label)]
    for mark in _SURE_MARKS + _OTHER_MARKS:
        sets += [(one, mark) for one in _sets_among(labels, {*map(str, found)}, mark)]
    for label, mark in sets:
        column, text = found[label]
        raise SeveralLabels(column.place_of(text), quoted(text), mark)


def _sets_among(labels: list[str], singles: set[str], mark: str) -> list[str]:
    """Those whose parts come in another order, are labels too, or mix freely with other parts."""
    split = {label: frozenset(filter(None, map(str.strip, label.split(mark)))) for label in labels}
    split = {label: parts for label, parts in split.items() if len(parts) > 1 and " #" not in label}
    orders = {(parts, label.replace(" ", "")) for label, parts in split.items()}
    spellings = Counter(parts for parts, _ in orders)
    uses = Counter(part for parts in spellings for part in parts)
    reordered = [label for label, parts in split.items() if spellings[parts] > 1]
    of_labels = [label for label, parts in split.items() if parts <= singles]
    if mark in _SURE_MARKS:
        mixed = [label for label, parts in split.items() if any(p in singles for p in parts)]
        free = [label for label, parts in split.items() if all(uses[p] > 1 for p in parts)]
        return reordered + mixed + free
    # "Low" and "very low", or a class "positive/negative", are labels like any other.
    needed = 1 if mark in ",+" else 3
    return reordered * (mark != " " or bool(of_labels)) + of_labels * (len(of_labels) >= needed)
