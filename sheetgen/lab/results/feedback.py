"""A student's feedback page. It is built as a tree, so whatever students wrote stays text."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, tostring

from msgspec.structs import replace

from sheetgen.lab.marking.marks import LostAnswer, Mark, StepMark
from sheetgen.lab.marking.questions import Reply
from sheetgen.lab.results.gradebook import StudentMark
from sheetgen.lab.setup.spec import Question, Spec
from sheetgen.lab.wording import mistake_name, number_text, score_text
from sheetgen.live.references import Area
from sheetgen.locales import t
from sheetgen.locales.formulas import formula_text
from sheetgen.readback.audit.faults import rectangles

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1F2937; max-width: 62em; margin: 2em auto;
  padding: 0 1em }
h1, h2, h3 { color: #1F3A5F; margin-bottom: .3em }
table { border-collapse: collapse; margin: .6em 0 }
th { background: #1F3A5F; color: white; text-align: left }
th, td { padding: .2em .8em; border-bottom: 1px solid #D5DAE1; vertical-align: top }
tr { break-inside: avoid }
td:first-child { white-space: nowrap }
code { font-size: 13px; overflow-wrap: anywhere }
details { margin-top: 2em }
.why { background: #FBE0CF; padding: .4em .8em; margin-bottom: 0 }
.comment { white-space: pre-line; border-left: 4px solid #1F3A5F; padding: .2em .8em }
.mark { font-size: 1.6em; font-weight: bold; margin: .3em 0 }
"""


def feedback_page(spec: Spec, entry: StudentMark, out_of: float) -> bytes:
    """It shows no file that is not known to be theirs."""
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", name="viewport", content="width=device-width"),
        _tag("title", spec.title),
        _tag("style", _STYLE),
    )
    body = _tag("body", _tag("h1", spec.title), _tag("p", entry.student.name))
    if entry.total is not None:
        body.append(_tag("p", score_text(entry.total, out_of), class_="mark"))
    if entry.counted and entry.total is not None and (adjustment := entry.adjustment):
        signed = "+" * (adjustment > 0) + number_text(adjustment)
        body.append(_tag("p", t("lab.feedback.adjusted", points=signed)))
    if entry.edits.comment:
        body.append(_tag("p", entry.edits.comment, class_="comment"))
    if (counted := entry.counted) and entry.total is not None:
        steps = [_adjusted(step, entry.points.get(step.key) or 0) for step in counted.steps]
        body.extend(_paper(spec, replace(counted, steps=steps)))
    for mark in (mark for mark in entry.own if mark is not counted):
        summary = _tag("summary", t("lab.feedback.other", file=mark.file.name))
        body.append(_tag("details", summary, _tag("p", _score(mark)), *_paper(spec, mark)))
    page = tostring(_tag("html", head, body, lang=spec.language), "unicode", "html")
    return f"<!DOCTYPE html>\n{page}\n".encode(errors="replace")


def _adjusted(step: StepMark, points: float) -> StepMark:
    """A step to which the teacher gave all its points has no mistake left."""
    is_forgiven = step.points < step.out_of <= points
    return replace(step, points=points, lost=[] if is_forgiven else step.lost)


def _tag(name: str, *content: Element | str, **attributes: str) -> Element:
    element = Element(name, {key.rstrip("_"): value for key, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def _table(titles: Iterable[str], rows: Iterable[Iterable[Element | str]]) -> Element:
    headings = _tag("tr", *(_tag("th", t(f"lab.feedback.{title}")) for title in titles))
    return _tag("table", headings, *(_tag("tr", *(_tag("td", c) for c in row)) for row in rows))


def _score(mark: Mark | StepMark) -> str:
    return score_text(mark.points, mark.out_of)


def _paper(spec: Spec, mark: Mark) -> list[Element]:
    titles = {step.key: _title(spec, step) for step in mark.steps}
    rows = [[titles[s.key], _score(s) if s.out_of else "", _remark(s, mark)] for s in mark.steps]
    parts = [
        _tag("p", t("lab.feedback.file", file=mark.file.name)),
        _table(["step", "points", "remark"], rows),
    ]
    if not mark.workable:
        parts.append(_tag("p", t("lab.feedback.no_labels"), class_="why"))
    if any(step.lost for step in mark.steps):
        parts.append(_tag("p", t("lab.feedback.once")))
    if any("!" in answer.model for step in mark.steps for answer in step.lost):
        parts.append(_tag("p", t("lab.feedback.sheet_sign")))
    for step in mark.steps:
        if step.lost:
            parts.append(_tag("h2", f"{titles[step.key]} ({_score(step)})"))
        if step.reply and (question := spec.asked.get(step.key)):
            parts += [_tag("h2", titles[step.key]), *_reply(question, step.reply)]
        for why in step.mistakes:
            parts += _mistake(why, [answer for answer in step.lost if answer.why == why])
    return parts


def _title(spec: Spec, step: StepMark) -> str:
    if step.reply:
        return t("lab.question.title", number=step.key.removeprefix("question"))
    return f"{step.number}. {spec.title_of(step.key)}"


def _reply(question: Question, reply: Reply) -> list[Element]:
    written = _tag("p", reply.text or t("lab.feedback.nothing"), class_="comment")
    parts, choice = [_tag("p", question.text), written], question.right_choice
    model = question.answer if choice is None else (question.choices or [])[choice]
    if model and not reply.is_right:
        parts.append(_tag("p", t("lab.feedback.answer", answer=model)))
    return parts


def _remark(step: StepMark, mark: Mark) -> str:
    if step.labelled:
        words = "matches" if step.key == "matches" else "labelled"
        return t(f"lab.feedback.{words}", filled=step.labelled[0], cells=step.labelled[1])
    if step.lost:
        return ", ".join(map(mistake_name, step.mistakes))
    return t("lab.feedback.right") if mark.workable and step.points == step.out_of else ""


def _mistake(why: str, answers: Sequence[LostAnswer]) -> list[Element]:
    parts = [_tag("p", t(f"teaching.mistakes.{why}.text"), class_="why")]
    if why == "missing":
        areas = rectangles(answer.cell for answer in answers if answer.cell)
        parts.append(_tag("p", ", ".join(map(str, areas))))
    else:
        parts.append(_table(["cell", "wrote", "gives", "expected"], map(_row, answers)))
    models: dict[int, LostAnswer] = {}
    for answer in answers:
        models.setdefault(answer.quantity, answer)
    for answer in models.values():
        parts.append(
            _tag("p", t("lab.feedback.model", cell=answer.home), _tag("code", answer.model))
        )
    return parts


def _row(answer: LostAnswer) -> list[Element | str]:
    wrote = formula_text(answer.formula) if answer.formula else _value(answer.shown)
    cell = str(Area.of(answer.cell)) if answer.cell else ""
    return [cell, _tag("code", wrote), _value(answer.shown), _value(answer.expected)]


def _value(value: object) -> str:
    if isinstance(value, int | float):
        return number_text(value, 4)
    return t("lab.feedback.nothing") if value in (None, "") else str(value)
