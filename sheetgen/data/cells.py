"""What the text of a cell means: a number, a label, a gap."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from sheetgen.locales import t

NA_WORDS = frozenset({"na", "nan", "null", "#n/a"})
NUMBER_GAPS = NA_WORDS | {"."}  # among words, a point is a label, such as the tag of a full stop
NO_ANSWER = frozenset({99, 999})  # the codes that questionnaires give to a gap

_SIGNS = ("<super>", "<sub>", "<circle>", "<fraction>")
EXACT_DIGITS = 15  # a spreadsheet rounds longer whole numbers
_UNSEEN = "\u200b\u200e\u200f\ufeff"
_LEADING = re.compile(rf"\A[\s{_UNSEEN}]+")
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*|,\d+)?|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[ .,'’])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?", re.ASCII
)
_SHORT_DECIMAL = re.compile(r"-?\d{1,5}\.\d{1,10}", re.ASCII)
_WHOLE = re.compile(r"0|-?[1-9]\d{0,14}", re.ASCII)


def tidy(text: str) -> str:
    """The text without its outer spaces, accents composed."""
    text = text.strip()
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LEADING.sub("", text).rstrip(_UNSEEN).rstrip())


def fold(text: str) -> str:
    """What spellings have in common that differ by letter case, outer spaces or Unicode form."""
    if text.isascii():
        return text.strip().lower()
    text = tidy(text)
    if not unicodedata.is_normalized("NFKC", text):
        text = "".join(map(_plain_form, text))
    return text.lower()  # casefold would make one word of Maße and Masse


def _plain_form(character: str) -> str:
    """A ligature or a full-width letter is a matter of form; the ² of 10² is not."""
    is_sign = unicodedata.decomposition(character).startswith(_SIGNS)
    return character if is_sign else unicodedata.normalize("NFKC", character)


def skeleton(text: str) -> str:
    """The text's letters and digits alone, unaccented and in lower case."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def parse_number(text: str, decimal: str | None = None) -> int | float | None:
    """The number that a cell holds, an int when it is whole, else None.

    A point and a comma are both decimal marks, unless `decimal` makes one of them group thousands.
    """
    return _number(fold(text), decimal)


def _number(folded: str, decimal: str | None) -> int | float | None:
    text = folded.replace("−", "-")
    plain, grouped = _PLAIN.fullmatch(text), _GROUPED.fullmatch(text)
    if grouped and (not plain or decimal not in (None, grouped["mark"])):
        text = text.replace(grouped["mark"], "")
    elif not plain:
        return None
    number = float(text.replace(",", "."))
    return None if abs(number) > 1e300 else _whole_as_int(number)


def identity(text: str, decimal: str | None = None) -> str | int | float:
    """What two cells have in common when they hold the same label; "" for an empty cell."""
    if decimal != "," and _SHORT_DECIMAL.fullmatch(text):  # most scores: nothing to fold or round
        return _whole_as_int(float(text))
    is_long_id = len(text.strip()) > EXACT_DIGITS and text.strip().isdigit()
    folded = fold(text)
    if folded[:1].isalpha():
        return folded
    number = None if is_long_id else _number(folded, decimal)
    if isinstance(number, float):  # a spreadsheet cannot tell 0.1 + 0.2 from 0.3
        return _whole_as_int(float(f"{number:.{EXACT_DIGITS}g}"))
    return folded if number is None else number


def is_word(label: object) -> bool:
    """Of what `identity` gives: neither a number, nor what stands for a gap among numbers."""
    return isinstance(label, str) and label not in NUMBER_GAPS


def identities_of(values: Iterable[object] | None) -> set[str | int | float]:
    """Of the values that an option lists, such as --missing."""
    return {identity(str(value)) for value in values or ()}


def _whole_as_int(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 10**EXACT_DIGITS else number


def shown(text: str) -> str | int | None:
    """A carried cell as it is written out: a number only where that changes no character."""
    return int(text) if _WHOLE.fullmatch(text) else text or None


def as_list(given: object) -> list[Any] | None:
    """An option's list. One string is a line of CSV: `M,B,"a, b"`."""
    if isinstance(given, str):
        rows = csv.reader(given.splitlines(keepends=True), skipinitialspace=True)
        return [entry for row in rows for entry in row]
    return None if given is None else list(given) if isinstance(given, Iterable) else [given]


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",", **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue()


def shortened(text: str, longest: int) -> str:
    """On one line, and cut with an ellipsis."""
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def in_natural_order(text: str) -> str:
    """A key under which rater2 sorts before rater10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), text)


def printable(text: str) -> str:
    """On one line, and without the codes that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def quoted(value: object, longest: int = 40) -> str:
    """A value for a message: in quotation marks, on one line, and short."""
    text = printable(str(value)[: longest + 1].replace("\n", "↵"))
    return t("read.quoted", text=text if len(text) <= longest else f"{text[:longest]}…")


def listed(values: Iterable[object], most: int = 12, *, quote: bool = True) -> str:
    """The first few values, for a message."""
    values = list(values)
    texts = [quoted(value) if quote else str(value) for value in values[:most]]
    text = ", ".join(texts)
    return text if len(values) <= most else t("input.and_more", list=text, n=len(values) - most)
