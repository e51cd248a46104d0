"""A lab's settings as a form, drawn from the declaration of lab.toml."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from sheetgen.app.lab_file import HERE, own
from sheetgen.data.options import ReadOptions
from sheetgen.data.tables.read import read_table
from sheetgen.errors import InputError
from sheetgen.lab.setup.loading import DATA_KEYS
from sheetgen.lab.setup.roster import read_gradebook, read_roster
from sheetgen.lab.setup.spec import LABELLING, Spec, StepSettings
from sheetgen.lab.setup.starting import templates
from sheetgen.locales import languages

FILE_KEYS = ("data.file", "roster", "gradebook")
_APART = {"format", "kind", "labels", "steps", "questions"}  # fixed, or with a form of their own


def setting_fields(table: inspect.Type | None = None, prefix: str = "") -> Iterator[dict[str, Any]]:
    table = table or inspect.type_info(Spec)
    assert isinstance(table, inspect.StructType)
    for field in table.fields:
        key = prefix + field.name
        kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
        if key in _APART:
            continue
        if isinstance(kind, inspect.StructType):
            yield from setting_fields(kind, f"{key}.")
            continue
        default = None if field.default is msgspec.NODEFAULT else field.default
        choices = languages() if key == "language" else getattr(kind, "values", ())
        yield {"key": key, "kind": _kind(key, kind), "choices": choices, "default": default}


def _kind(key: str, kind: inspect.Type) -> str:
    if key in FILE_KEYS:
        return "file"
    if key == "data.positive":
        return "label"
    if key.startswith("data."):
        return "columns" if isinstance(kind, inspect.ListType) else "column"
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        return "number"
    return "prose" if (getattr(kind, "max_length", 0) or 0) > 1_000 else "text"


def form_of(settings: dict[str, Any]) -> dict[str, Any]:
    """What the form offers for these settings, as far as they can be read."""
    form: dict[str, Any] = {}
    with suppress(InputError, LookupError, TypeError):
        form["headers"] = read_table(own(settings["data"]["file"]), ReadOptions()).headers
    with suppress(InputError, msgspec.ValidationError):
        shape = {key: value for key, value in settings.items() if key != "marking"}
        spec = msgspec.convert(shape, Spec)
        required, optional = DATA_KEYS[spec.material]
        form |= {
            "steps": list(_steps(spec)),
            "points": sum(spec.points().values()),
            "columns": [f"data.{key}" for key in ("file", *required, *optional)],
            "defaults": {
                "items_per_student": spec.items_each,
                "group_size": spec.members,
                "overlap": spec.shared_items,
            },
            "labelled": spec.material == "annotation",
        }
        paths = [own(name) for name in (spec.roster, spec.gradebook) if name]
        form["students"] = [s.name for s in read_roster(spec, HERE, read_gradebook(spec, HERE))]
        samples = (file for folder in templates().values() for file in folder.glob("*/*.csv"))
        form["isSample"] = bool(spec.roster) and paths[0].read_bytes() in (
            file.read_bytes() for file in samples if file.name == spec.roster
        )
    return form


def _steps(spec: Spec) -> Iterator[dict[str, Any]]:
    """Each step that this lab could have, with the parts that it could play."""
    for key in (key for topic in spec.catalogue for key in topic.steps):
        others = {name: step for name, step in spec.steps.items() if name != key}
        added = replace(spec, steps={**spec.steps, key: spec.steps.get(key, StepSettings())})
        if key not in added.rules:
            continue
        rule, may_go = spec.rules.get(key), key not in replace(spec, steps=others).rules
        yield {
            "key": key,
            "title": spec.title_of(key),
            "points": added.rules[key].points,
            "part": "absent" if rule is None else "given" if rule.given else "to_do",
            "parts": ["to_do", *["given"] * (key not in LABELLING), *["absent"] * may_go],
        }
