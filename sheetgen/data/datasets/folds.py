"""A column that says which fold each item is in."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from sheetgen.data.cells import NA_WORDS, identities_of, listed, quoted
from sheetgen.data.limits import guard_size
from sheetgen.data.model import GAP, Codes, Label
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.labels import encode_labels
from sheetgen.errors import InputError
from sheetgen.locales import t

MAX_FOLDS = 100


def read_folds(
    fold: DataColumn, missing: Sequence[Label] | None, notes: list[str]
) -> tuple[tuple[Label, ...], Codes]:
    """The names of the folds, in order, and each item's position among them, or GAP."""
    gaps = [*NA_WORDS, *(missing or ())]
    rarest_first = reversed(fold.spellings.most_common())
    spelt = {fold.identities[text]: text for text, _ in rarest_first}
    names = spelt.keys() - {"", *identities_of(gaps)}
    guard_size(fold.file, "folds", len(names), MAX_FOLDS)
    if len(names) < 2:
        raise InputError(t("folds.one", file=fold.file, name=quoted(fold)))
    # Declared, since folds of one item each would otherwise be taken for free text.
    order = sorted(names, key=_natural)
    encoded = encode_labels([replace(fold, recode={})], [spelt[name] for name in order], gaps)
    notes += encoded.notes
    if rows := [fold.rows[index] for index in np.flatnonzero(encoded.codes[0] == GAP).tolist()]:
        notes.append(t("folds.gaps", n=len(rows), rows=listed(rows, quote=False)))
    return encoded.labels, encoded.codes[0]


def _natural(name: Label) -> tuple[float, str, int, str]:
    """Numbers first, then fold2 before fold10."""
    if isinstance(name, str):
        return np.inf, name.rstrip("0123456789"), len(name), name
    return name, "", 0, ""
