"""Reading lab.toml, and refusing what makes no lab."""

import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from sheetgen.data.cells import identity, listed, parse_number, quoted, tidy
from sheetgen.data.limits import read_bytes
from sheetgen.data.model import MEASURED
from sheetgen.errors import InputError
from sheetgen.lab.setup import spec as tables
from sheetgen.lab.setup.faults import refusal, syntax_refusal
from sheetgen.lab.setup.spec import FILE, FORMAT, LABELLING, Material, Spec, StepSettings
from sheetgen.locales import language, languages, t

_FAULT = re.compile(
    r"(?:Object (?P<kind>contains unknown|missing required) field `(?P<field>.*?)`|.*?)"
    r"(?: - at `\$(?P<path>[^`]*)`)?",
    re.DOTALL,
)
_TABLES: dict[str, type[msgspec.Struct]] = {
    "": Spec,
    "data": tables.Columns,
    "labels": tables.Category,
    "marking": tables.Marking,
    "steps": StepSettings,
    "questions": tables.Question,
}
# The keys of [data] that each material must have, and those that it may.
DATA_KEYS: dict[Material, tuple[list[str], list[str]]] = {
    "annotation": (["text"], ["gold", "annotators"]),
    "ratings": (["annotators"], ["gold", "text"]),
    "classifier": (["gold"], ["prediction", "score", "positive"]),
    "resampling": (["gold", "features"], []),
}


def load_spec(folder: Path, lang: str | None = None) -> Spec:
    """Its faults are told in `lang`, or else in the lab's own language."""
    path = folder / FILE
    with language(lang):
        if not path.is_file():
            raise InputError(t("lab.spec.absent", folder=folder, file=FILE))
        try:
            text = read_bytes(path, str(path)).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(t("lab.spec.encoding", file=path)) from error
    own = re.search(rf"(?m)^language *= *.({'|'.join(languages())})\b", text)
    with language(lang or (own[1] if own else None)):
        try:
            table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise syntax_refusal(path, text, error) from error
        return _spec_of(table, folder)


def own_files(spec: Spec, folder: Path) -> list[Path]:
    return [folder / name for name in (FILE, spec.data.file, spec.roster, spec.gradebook) if name]


def _spec_of(table: dict[str, Any], folder: Path) -> Spec:
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise refusal(folder, "format", "newer", version=version, known=FORMAT)
    if isinstance(marking := table.get("marking"), dict) and "slip" in marking:
        marking.setdefault("mistake", marking.pop("slip"))  # its name in 0.1.0
    if isinstance(steps := table.get("steps"), dict):
        for name, step in steps.items():  # msgspec's paths leave out the keys of a mapping
            if name in Spec.__struct_fields__ and name != "weights":
                raise refusal(folder, f"steps.{name}", "too_low")
            if not isinstance(step, dict):
                raise refusal(folder, f"steps.{name}", "not_a_step", name=name)
            _convert(step, StepSettings, folder, f"steps.{name}")
    spec: Spec = _convert(table, Spec, folder)
    for check in (_check_class, _check_data, _check_steps, _check_questions):
        check(spec, folder)
    if not spec.worth():
        raise refusal(folder, "steps", "no_points")
    return spec


def _convert(table: object, into: Any, folder: Path, prefix: str = "") -> Any:
    try:
        return msgspec.convert(table, into)
    except msgspec.ValidationError as error:
        found = _FAULT.fullmatch(str(error))
        assert found
        path = re.sub(r"\[(\d+)]", lambda entry: f"[{int(entry[1]) + 1}]", found["path"] or "")
        parent, name = (prefix + path).removeprefix("."), found["field"]
        key = parent if name is None else f"{parent}.{name}".removeprefix(".")
        if found["kind"] != "contains unknown":
            raise refusal(folder, key, "missing" if found["kind"] else "invalid") from error
        if parent and name in Spec.__struct_fields__:
            raise refusal(folder, key, "too_low") from error
        known = _TABLES[re.split(r"[.[]", parent)[0]].__struct_fields__
        for meant in get_close_matches(name, known, 1):
            raise refusal(folder, key, "misspelt", meant=quoted(meant)) from error
        raise refusal(folder, key, "unknown", known=listed(known, 30)) from error


def _check_class(spec: Spec, folder: Path) -> None:
    if spec.language not in languages():
        raise refusal(folder, "language")
    if (spec.roster is None) == (spec.students is None):
        raise refusal(folder, "roster", "class")
    if spec.overlap is not None and spec.material != "annotation":
        raise refusal(folder, "overlap", "idle")
    if spec.shared_items > spec.items_each:
        raise refusal(folder, "overlap")


def _check_data(spec: Spec, folder: Path) -> None:
    required, optional = DATA_KEYS[spec.material]
    if spec.kind == "classifier":
        required = required + optional
    for key, value in msgspec.structs.asdict(spec.data).items():
        if value is None and key in required:
            raise refusal(folder, f"data.{key}", "missing")
        if value is not None and key not in ("file", *required, *optional):
            raise refusal(folder, f"data.{key}", "idle")
    seen = {identity("")}
    for number, name in enumerate(spec.label_names, 1):
        if identity(name) in seen:  # students' COUNTIF would take m for M
            raise refusal(folder, f"labels[{number}].name", "labels_alike")
        seen.add(identity(name))
        value = parse_number(name)
        is_rating = value is not None and (0 if spec.scale == "ratio" else -1e9) <= value <= 1e9
        if spec.scale in MEASURED and not is_rating:
            raise refusal(folder, f"labels[{number}].name", "rating", scale=spec.scale)
    if spec.data.positive and tidy(spec.data.positive) not in spec.label_names:
        raise refusal(folder, "data.positive")


def _check_steps(spec: Spec, folder: Path) -> None:
    topics = {step: topic for topic in spec.catalogue for step in topic.steps}
    for step, settings in spec.steps.items():
        if step not in topics:
            known = [name for name, topic in topics.items() if topic.needs <= spec.facts]
            raise refusal(folder, f"steps.{step}", "step", known=listed(known, 50))
        for need in sorted(topics[step].needs - spec.facts):
            raise refusal(folder, f"steps.{step}", "needs", what=t(f"teaching.needs.{need}"))
        if step in LABELLING and settings.given:
            raise refusal(folder, f"steps.{step}.given", "never_given")


def _check_questions(spec: Spec, folder: Path) -> None:
    for number, question in enumerate(spec.questions, 1):
        key = f"questions[{number}]"
        if question.choices and len(set(question.choices)) < len(question.choices):
            raise refusal(folder, f"{key}.choices")
        if question.choices and question.right_choice is None:
            fault = "missing" if question.answer is None else "invalid"
            raise refusal(folder, f"{key}.answer", fault)
        if question.choices and isinstance(number_given := question.answer, int):
            by_number = question.choices[number_given - 1]
            for choice in question.choices:
                if choice != by_number and parse_number(choice) == number_given:
                    raise refusal(
                        folder, f"{key}.answer", "two_readings", written=choice, numbered=by_number
                    )
        if not question.choices and isinstance(question.answer, int):
            raise refusal(folder, f"{key}.choices", "missing")
