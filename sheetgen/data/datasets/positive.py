"""Which class is the positive one."""

from sheetgen.data.cells import identities_of, identity, listed, quoted, tidy
from sheetgen.data.model import Label
from sheetgen.data.tables.labels import find_label
from sheetgen.errors import InputError
from sheetgen.locales import t

_SELF_EVIDENT: tuple[tuple[Label, Label], ...] = ((0, 1), ("false", "true"), ("faux", "vrai"))


def choose_positive(
    labels: tuple[Label, ...], named: Label | None, file: str, notes: list[str], needed: bool
) -> tuple[tuple[Label, ...], int | None]:
    """The labels, with the other class if they have only one, and the positive one's position."""
    found = identities_of(labels)
    pair = next((pair for pair in _SELF_EVIDENT if found <= set(pair)), None)
    if len(labels) == 1:
        notes.append(t("classifier.note.one_class", label=quoted(labels[0])))
        other = pair or (() if named is None else (named,))
        labels += tuple(_spelt(x, labels[0]) for x in other if identity(str(x)) not in found)
    if named is None and pair:
        named = pair[1]
    if named is not None:
        position = class_position(named, labels, file, "--positive")
        notes.append(t("classifier.note.positive", label=quoted(labels[position])))
        return labels, position
    if needed:
        raise InputError(t("classifier.input.no_positive", file=file, labels=listed(labels)))
    if len(labels) == 2:
        notes.append(t("classifier.note.no_positive", labels=listed(labels)))
    return labels, None


def class_position(named: Label, labels: tuple[Label, ...], file: str, option: str) -> int:
    position = find_label(named, labels)
    if position is None:
        fields = {"option": option, "label": quoted(named), "labels": listed(labels)}
        raise InputError(t("classifier.input.unknown_class", file=file, **fields))
    return position


def _spelt(label: Label, like: Label) -> Label:
    """As reading would give it; a truth value takes the letter case of the one in the file."""
    value, model = identity(str(label)), str(like)
    if not isinstance(value, str):
        return value
    if not any(value in pair for pair in _SELF_EVIDENT):
        return tidy(str(label))
    return value.upper() if model.isupper() else value.title() if model.istitle() else value
