"""Columns of text as codes into one shared list of labels."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from msgspec import Struct

from sheetgen.data.cells import (
    EXACT_DIGITS,
    NA_WORDS,
    NUMBER_GAPS,
    identities_of,
    identity,
    is_word,
    listed,
    parse_number,
    quoted,
    skeleton,
    tidy,
)
from sheetgen.data.limits import MAX_LABELS, MOST_NOTES, guard_size
from sheetgen.data.model import GAP, MEASURED, Codes, Label, LabelSets, Scale
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.numbers import check_decimal_mark
from sheetgen.data.tables.slips import (
    check_few_labels,
    check_not_free_text,
    check_single_labels,
    slip_notes,
)
from sheetgen.errors import InputError
from sheetgen.locales import t

MOST_RATING_CATEGORIES = 20
_FEW_LETTERS = 7
_LONGEST_LABEL = 1_000
_MARK = re.compile(r"[-*?/_–—.#~]+")
_LEADING_ZERO = re.compile(r"0\d+")
_ERROR_VALUE = re.compile(r"#(div/0|null|num|nombre|ref|value|valeur|spill|calc)!|#(name|nom)\?")


class Encoded(Struct, frozen=True):
    labels: tuple[Label, ...]
    codes: list[Codes]  # for each column, a position in `labels` for each cell, or GAP
    categorical: bool  # False: the labels are only the distinct values of a measurement
    notes: tuple[str, ...]  # what was merged, and what looks like a slip
    sets: LabelSets | None = None


def encode_labels(
    columns: Sequence[DataColumn],
    labels: Sequence[Label] | None = None,
    missing: Sequence[Label] | None = None,
    scale: Scale = "nominal",
    *,
    are_parts: bool = False,
) -> Encoded:
    """Code the columns, of one table or several, with the same labels.

    `labels` and `missing` are the user's --labels and --missing. Without `labels`, numbers come
    first, ascending, then words in alphabetical order. `are_parts` says that the cells were taken
    out of sets.
    """
    if scale not in get_args(Scale):
        raise InputError(t("input.label.scale", name=quoted(scale)))
    recode = next((column.recode for column in columns if column.recode), {})
    columns = [column.recoded for column in columns]
    is_measured = scale in MEASURED
    gaps = {"", *identities_of(missing)}
    if not labels and not is_measured:
        check_few_labels(columns, gaps | NA_WORDS)
        check_single_labels(() if are_parts else columns, gaps)
    check_decimal_mark(columns)
    found = _Found(columns, gaps, may_list=not labels and scale == "nominal")
    if labels:
        meaning, order = _as_declared(found, labels, gaps, is_measured)
    else:
        found.check_marks()
        found.settle_na(among_words=found.has_words() and not is_measured)
        if not is_measured:
            found.check_numbered_codes()
        meaning = _as_found(found)
        found.check_letter_case(meaning)
        found.check_full_stops(meaning, recode)
        order = sorted(set(meaning.values()), key=_alphabetical)
    _check_scale(found, meaning, order, scale, declared=bool(labels))
    categorical = not is_measured or bool(labels) or len(order) <= MOST_RATING_CATEGORIES

    positions = {label: position for position, label in enumerate(order)}
    code_of = {text: positions[label] for text, label in meaning.items()}
    codes = [c.coded({text: code_of.get(text, GAP) for text in c.spellings}) for c in columns]
    if not labels and not is_measured:
        check_not_free_text(columns, codes, order)
    notes = found.notes
    if categorical:
        guard_size("--labels" if labels else columns[0].file, "labels", len(order), MAX_LABELS)
        notes += _merge_notes(meaning)
    if not labels:
        notes += slip_notes(columns, codes, order)
    return Encoded(tuple(order), codes, categorical, tuple(notes))


def check_marks(columns: Sequence[DataColumn], scale: Scale) -> None:
    """The first doubt of `encode_labels`, for those who must know the gaps before the columns."""
    recoded = [column.recoded for column in columns]
    _Found(recoded, {"", *columns[0].gaps}, may_list=scale == "nominal").check_marks()


def find_label(value: Label, labels: Sequence[Label]) -> int | None:
    """The position of a label that the user typed in an option, in any spelling."""
    for spell in (tidy, identity):
        for position, label in enumerate(labels):
            if spell(str(label)) == spell(str(value)):
                return position
    return None


class _Found:
    """The distinct texts of some columns, gaps aside."""

    def __init__(self, columns: Sequence[DataColumn], gaps: set[Label], may_list: bool) -> None:
        self.columns = columns
        self.may_list = may_list  # the labels can be offered in any order
        self.notes: list[str] = []
        self.counts: Counter[str] = Counter()
        self.identities: dict[str, Label] = {}
        for column in columns:
            self.counts.update(column.spellings)
            self.identities.update((k, v) for k, v in column.identities.items() if v not in gaps)

    def has_words(self) -> bool:
        return any(map(is_word, self.identities.values()))

    def settle_na(self, among_words: bool, declared: Sequence[Label] = ()) -> None:
        """NA and its kin are gaps among numbers. Among words, only the user knows."""
        doubtful = NA_WORDS if among_words else NUMBER_GAPS
        texts = [k for k, v in self.identities.items() if v in doubtful and v not in declared]
        if texts and among_words:
            raise self._gap_or_label(texts)
        for text in texts:
            del self.identities[text]
        if texts:
            self.notes.append(t("read.note.na", values=listed(dict.fromkeys(map(tidy, texts)))))

    def check_marks(self) -> None:
        """Among numbers, a * or a - is more often a gap than a label."""
        texts = [text for text, value in self.identities.items() if is_word(value)]
        numbers = {value for value in self.identities.values() if not isinstance(value, str)}
        if texts and len(numbers) > 1 and all(_MARK.fullmatch(tidy(text)) for text in texts):
            raise self._gap_or_label(texts)

    def check_letter_case(self, meaning: dict[str, Label]) -> None:
        """Someone may type m for M, but a whole alphabet in both cases is twice as many labels."""
        texts = sorted({tidy(text) for text in meaning})
        both = [
            text for text in texts if len(text) == 1 and text.islower() and text.upper() in texts
        ]
        if len(both) > _FEW_LETTERS and self.may_list:
            readings = [
                offer("case_matters", {"labels": texts}),
                offer("case_ignored", {"labels": sorted(set(meaning.values()), key=_alphabetical)}),
            ]
            raise doubt("case", readings, file=self.columns[0].file, labels=listed(both, 5))

    def check_full_stops(self, meaning: dict[str, Label], recode: Mapping[Label, str]) -> None:
        labels = {identity(str(label)): label for label in meaning.values()}
        stopped = {
            label: labels[bare]
            for key, label in labels.items()
            if isinstance(key, str)
            and (bare := identity(key.rstrip(".,;:"))) != key
            and bare in labels
        }
        for label, bare in stopped.items():
            merged = offer("merged", {"recode": {**recode, **stopped}}, values=listed(stopped))
            apart = offer("labels", {"labels": [*labels.values()]}, values=listed(stopped))
            place = self._place(next(text for text in meaning if meaning[text] == label))
            fields = {"place": place, "value": quoted(label), "label": quoted(bare)}
            raise doubt("full_stop", [merged, apart if self.may_list else None], **fields)

    def _gap_or_label(self, texts: list[str]) -> InputError:
        values, gaps = [*dict.fromkeys(map(tidy, texts))], sorted(self.columns[0].gaps, key=str)
        labels = {value: tidy(text) for text, value in self.identities.items()}
        as_gaps = offer("gaps", {"missing": [*gaps, *values]}, values=listed(values))
        as_labels = offer("labels", {"labels": [*labels.values()]}, values=listed(values))
        readings = [as_gaps, as_labels if self.may_list else None]
        return doubt("na", readings, place=self._place(texts[0]), value=quoted(values[0]))

    def _place(self, text: str) -> str:
        return next(column.place_of(text) for column in self.columns if text in column.spellings)

    def check_numbered_codes(self) -> None:
        """In a codebook that counts 1.1 … 1.9, 1.10, the first and the last are two labels."""
        texts = self.identities
        for text in texts:
            if text.endswith(".10") and text[:-1] in texts and f"{text[:-2]}9" in texts:
                raise self.refusal("numbered", text, other=quoted(text[:-1]))

    def refusal(self, key: str, text: str, **fields: object) -> InputError:
        place = self._place(text)
        return InputError(t(f"input.label.{key}", place=place, value=quoted(tidy(text)), **fields))


def _as_found(found: _Found) -> dict[str, Label]:
    """The label of each text: its number, or the commonest of its spellings."""
    spellings: dict[str, Counter[str]] = {}
    for text, value in found.identities.items():
        if _ERROR_VALUE.fullmatch(str(value)):
            raise found.refusal("error", text)
        if len(text) > _LONGEST_LABEL:
            raise found.refusal("long", text, limit=_LONGEST_LABEL)
        if isinstance(value, str):
            spellings.setdefault(value, Counter())[tidy(text)] += found.counts[text]
    commonest = {value: max(sorted(c), key=c.__getitem__) for value, c in spellings.items()}
    return {
        text: commonest[value] if isinstance(value, str) else value
        for text, value in found.identities.items()
    }


def _as_declared(
    found: _Found, labels: Sequence[Label], gaps: set[Label], is_measured: bool
) -> tuple[dict[str, Label], list[Label]]:
    """The label of each text, and the labels in order. Spellings declared apart stay apart."""
    texts = [tidy(str(label)) for label in labels]
    alike: dict[Label, list[str]] = {}
    for text in texts:
        if texts.count(text) > 1 or not text or len(text) > _LONGEST_LABEL:
            raise InputError(t("input.label.declared", value=quoted(text)))
        if identity(text) in gaps:
            raise InputError(t("input.label.also_missing", value=quoted(text)))
        alike.setdefault(identity(text), []).append(text)
    declared: dict[str, Label] = {}
    for text in texts:
        value = identity(text)
        is_code = not is_measured and _LEADING_ZERO.fullmatch(text)  # a codebook's 01 stays 01
        is_text = isinstance(value, str) or len(alike[value]) > 1 or is_code
        declared[text] = text if is_text else value
    found.settle_na(any(map(is_word, alike)), list(alike))
    meaning = {}
    for text, value in found.identities.items():
        matches = [tidy(text)] if tidy(text) in declared else alike.get(value, [])
        if len(matches) != 1:
            raise found.refusal("outside", text, labels=listed(texts))
        meaning[text] = declared[matches[0]]
    return meaning, list(declared.values())


def _alphabetical(label: Label) -> tuple[bool, float, str, str]:
    return (True, 0, skeleton(label), label) if isinstance(label, str) else (False, label, "", "")


def _check_scale(
    found: _Found, meaning: dict[str, Label], order: list[Label], scale: Scale, declared: bool
) -> None:
    if scale == "nominal" or (scale == "ordinal" and declared):
        return
    if scale != "ordinal":
        _check_digits(found, meaning)
    for text, label in meaning.items():
        if isinstance(label, str):
            key = "order" if scale == "ordinal" else "not_a_number"
            raise found.refusal(key, text, labels=listed(order), scale=scale)
        if scale == "ratio" and label < 0:
            raise found.refusal("negative", text)
    for label in order:
        if isinstance(label, str) or (scale == "ratio" and label < 0):
            raise InputError(t("input.label.off_scale", value=quoted(label), scale=scale))


def _check_digits(found: _Found, meaning: dict[str, Label]) -> None:
    """Measurements may lose the digits that a spreadsheet lacks, unless they differ by those."""
    numbers = [label for label in meaning.values() if not isinstance(label, str)] or [0]
    harmless = 1e-6 * max(max(numbers) - min(numbers), 1)
    for text, label in meaning.items():
        exact = parse_number(text) if len(text) > EXACT_DIGITS else None
        if exact is not None and (isinstance(label, str) or abs(exact - label) > harmless):
            raise found.refusal("digits", text, limit=EXACT_DIGITS)


def _merge_notes(meaning: dict[str, Label]) -> Iterator[str]:
    others: dict[Label, list[str]] = {}
    for text, label in meaning.items():
        if text.replace(",", ".") != str(label).replace(",", "."):
            others.setdefault(label, []).append(text)
    for label, texts in list(others.items())[:MOST_NOTES]:
        yield t("read.note.merged", spellings=listed(texts, 6), label=quoted(label))
    if rest := list(others)[MOST_NOTES:]:
        yield t("read.note.more_merged", labels=listed(rest))
