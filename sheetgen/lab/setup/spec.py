"""lab.toml, a stored format: docs/lab-toml.md describes it, and later releases must read it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from sheetgen.analyses.teaching.catalogue import (
    AGREEMENT,
    CLASSIFIER,
    RESAMPLING,
    Topics,
    topics_for,
)
from sheetgen.analyses.teaching.lesson import Choices, Need
from sheetgen.data.cells import parse_number, shown, tidy
from sheetgen.data.model import MEASURED, Label, Scale
from sheetgen.locales import t

FILE = "lab.toml"
FORMAT = 1
MOST_STUDENTS = 2_000
MOST_ITEMS = 500  # a student
LARGEST_GROUP = 6
LABELLING = ("annotation", "matches", "adjudication")  # the steps that take no formula

Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]*\S[^\x00-\x1f]*\Z", max_length=200)]
Prose = Annotated[str, Meta(max_length=4_000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Points = Annotated[float, Meta(ge=0, le=1_000)]
NameList = Annotated[list[Name], Meta(min_length=1, max_length=10)]
Material = Literal["annotation", "ratings", "classifier", "resampling"]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Category(_Table, frozen=True, kw_only=True):
    name: Name
    guideline: Prose = ""


class Marking(_Table, frozen=True, kw_only=True):
    typed: Share = 0.25
    mistake: Share = 0.5


class StepSettings(_Table, frozen=True, kw_only=True):
    """None keeps what the step has by default."""

    points: Points | None = None
    given: bool | None = None
    typed: Share | None = None
    text: Prose | None = None


class Question(_Table, frozen=True, kw_only=True):
    text: Annotated[str, Meta(pattern=r"\S", max_length=4_000)]
    points: Points = 1
    choices: Annotated[list[Name], Meta(min_length=2, max_length=12)] | None = None
    answer: int | Prose | None = None  # the right choice or its number; or else a model answer

    @property
    def right_choice(self) -> int | None:
        """Its position."""
        choices = self.choices or []
        position = self.answer - 1 if isinstance(self.answer, int) else None
        if isinstance(self.answer, str) and self.answer in choices:
            position = choices.index(self.answer)
        return position if position in range(len(choices)) else None


class Columns(_Table, frozen=True, kw_only=True):
    file: Name
    text: Name | None = None
    gold: Name | None = None
    annotators: NameList | None = None
    prediction: Name | None = None
    score: Name | None = None
    positive: Name | None = None
    features: NameList | None = None


class Rule(Struct, frozen=True):
    """How a step is set and marked."""

    points: float
    given: bool = False
    typed: float | None = None
    text: str = ""


_CATALOGUES: dict[Material, Topics] = {
    "annotation": AGREEMENT,
    "ratings": AGREEMENT,
    "classifier": CLASSIFIER,
    "resampling": RESAMPLING,
}
_ITEMS: dict[Material, int] = {"annotation": 25, "ratings": 20, "classifier": 30, "resampling": 24}
# The steps that a `kind` stands for, with their points. None comes filled in, where it applies.
_KINDS: dict[str | None, dict[str, float | None]] = {
    None: {},
    "annotation": {"annotation": 0, "adjudication": 0, "flags": 3, "means": 2, "tables": 4}
    | {"totals": 1, "accuracy": 2, "tallies": 2, "scores": 6}
    | dict.fromkeys(["kappa", "cohen", "fleiss"]),
    "classifier": {"tables": 3, "totals": 1, "accuracy": 2, "tallies": 2, "scores": 4}
    | {"sweep": 3, "rates": 2, "auc": 3},
    "resampling": {"means": 3, "distances": 3, "predictions": 3, "holdout": 3}
    | {"cv": 3, "loo": 2, "bootstrap": 3},
}


class Spec(_Table, frozen=True, kw_only=True, dict=True):
    format: Literal[1]
    kind: Literal["annotation", "classifier", "resampling"] | None = None
    title: Name
    language: str = "en"
    mode: Literal["graded", "practice"] = "graded"
    seed: Annotated[int, Meta(ge=0, le=10**15)] = 0
    introduction: Prose = ""
    roster: Name | None = None
    gradebook: Name | None = None
    grade_column: Name | None = None
    students: Annotated[int, Meta(ge=1, le=MOST_STUDENTS)] | None = None
    items_per_student: Annotated[int, Meta(ge=2, le=MOST_ITEMS)] | None = None
    group_size: Annotated[int, Meta(ge=1, le=LARGEST_GROUP)] | None = None
    overlap: Annotated[int, Meta(ge=0)] | Literal["full"] | None = None
    scale: Scale = "nominal"
    weights: Literal["linear", "quadratic"] = "linear"
    data: Columns
    labels: Annotated[list[Category], Meta(min_length=2, max_length=20)]
    marking: Marking = Marking()
    steps: dict[str, StepSettings] = {}
    questions: Annotated[list[Question], Meta(max_length=30)] = []

    @cached_property
    def material(self) -> Material:
        """What students work on."""
        data = self.data
        if self.kind or data.features or data.prediction or data.score:
            return self.kind or ("resampling" if data.features else "classifier")
        is_ready = data.annotators and self.steps.keys().isdisjoint(LABELLING)
        return "ratings" if is_ready else "annotation"

    @property
    def catalogue(self) -> Topics:
        return _CATALOGUES[self.material]

    @property
    def label_names(self) -> list[str]:
        return [tidy(label.name) for label in self.labels]

    @property
    def items_each(self) -> int:
        return self.items_per_student or _ITEMS[self.material]

    @property
    def members(self) -> int:
        """Of a group, as a rule."""
        return self.group_size or (2 if self.material == "annotation" else 1)

    @property
    def shared_items(self) -> int:
        """That a student and the next both label: all, unless their gold joins them."""
        if self.overlap is None:
            is_joined = "adjudication" in self.steps and "several" not in self.wanted
            return 0 if self.kind or is_joined else self.items_each
        return self.items_each if self.overlap == "full" else self.overlap

    @cached_property
    def wanted(self) -> set[Need]:
        """What the listed steps need."""
        return {need for t in topics_for(self.catalogue, self.steps) for need in t.needs}

    @cached_property
    def facts(self) -> set[Need]:
        """What the lab has, of all that a step may need."""
        data, is_labelled = self.data, self.material == "annotation"
        in_groups = is_labelled and self.members > 1
        students = is_labelled + (in_groups and self.shared_items > 0)
        several = len(data.annotators or ()) + students > 1
        gold = bool(data.gold)
        if is_labelled:  # a group settles on a gold of its own where a step calls for one
            lacks_one = "gold" in self.wanted or ("pairs" in self.wanted and not several)
            gold = bool(self.kind) or "adjudication" in self.steps or (in_groups and lacks_one)
        facts: dict[Need, object] = {
            "excerpts": is_labelled,
            "secret": data.gold,
            "gold": gold,
            "pairs": gold or several,
            "several": several,
            "ordered": self.scale != "nominal",
            "predictions": data.prediction,
            "scores": data.score,
            "positive": data.positive,
        }
        return {need for need, holds in facts.items() if holds}

    @cached_property
    def topics(self) -> Topics:
        steps = {*_KINDS[self.kind], *self.steps, "annotation"}
        steps |= {"adjudication"} if "gold" in self.facts else set()
        usable = [topic for topic in self.catalogue if topic.needs <= self.facts]
        return topics_for(usable, steps)

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Of each step in its order, then of each question."""
        questions = {key: Rule(question.points) for key, question in self.asked.items()}
        return dict(self._step_rules()) | questions

    def _step_rules(self) -> Iterator[tuple[str, Rule]]:
        usual = _KINDS[self.kind]
        for step, points in (entry for topic in self.topics for entry in topic.steps.items()):
            is_set = step in usual or step in self.steps or step in LABELLING
            rule = Rule(usual.get(step) or points, not is_set or usual.get(step, 0) is None)
            if step != "kappa" and step in self.steps:  # a kind's kappa takes `given = false`
                rule = Rule(rule.points)
            chosen = msgspec.structs.asdict(self.steps.get(step, StepSettings()))
            changes = {key: value for key, value in chosen.items() if value is not None}
            yield step, msgspec.structs.replace(rule, **changes)

    @cached_property
    def asked(self) -> dict[str, Question]:
        return {f"question{n}": question for n, question in enumerate(self.questions, 1)}

    def title_of(self, step: str) -> str:
        if step in self.asked:
            return t("lab.question.title", number=[*self.asked].index(step) + 1)
        return self.step_text(step, "title")

    def step_text(self, step: str, word: str, **fields: object) -> str:
        family = "resampling." if self.material == "resampling" else ""
        return t(f"teaching.{family}steps.{step}.{word}", **fields)

    def typed(self, step: str) -> float:
        """The share of its points that a constant earns."""
        share = self.rules[step].typed
        return self.marking.typed if share is None else share

    def points(self) -> dict[str, float]:
        """Of each step and question that students do."""
        return {step: rule.points for step, rule in self.rules.items() if not rule.given}

    def worth(self) -> dict[str, float]:
        """The same, of those that earn any."""
        return {step: points for step, points in self.points().items() if points}

    def choices(self, edition: int) -> Choices:
        topics = [topic.key for topic in self.topics]
        return Choices(self.label_values, topics, self.scale, self.weights, edition)

    @property
    def label_values(self) -> tuple[Label, ...]:
        """A label that reads as a number is one, as it is once a student has typed it."""
        if self.scale in MEASURED:
            return tuple(parse_number(name) or 0 for name in self.label_names)
        return tuple(shown(name) or 0 for name in self.label_names)
