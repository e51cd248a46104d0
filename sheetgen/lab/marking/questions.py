"""What a student answered to the teacher's own questions."""

from msgspec import Struct

from sheetgen.data.cells import fold
from sheetgen.lab.handouts.questions import LETTERS
from sheetgen.lab.returns.paper import Paper
from sheetgen.lab.setup.spec import Question
from sheetgen.locales import t

_LONGEST = 8_000  # characters


class Reply(Struct, frozen=True):
    text: str
    is_right: bool | None  # None: only the teacher can say
    position: int | None = None  # of its question in the handout


def reply_to(paper: Paper, key: str) -> Reply:
    """She may have mended, moved or added questions since the handout."""
    asked, handed = paper.exercise.spec.asked, paper.ticket.questions
    question, texts = asked[key], [text for text, *_ in handed]
    position = [*asked].index(key)
    if texts[position : position + 1] != [question.text]:
        if question.text in texts:
            position = texts.index(question.text)
        elif position >= len(texts) or texts[position] in (q.text for q in asked.values()):
            return Reply(t("lab.question.not_asked"), None)
    written = paper.written(f"question{position + 1}", with_next=not handed[position][1:])
    if not written:
        return Reply("", False, position)
    if not (choices := handed[position][1:]):
        return Reply(written[:_LONGEST], None, position)
    return Reply(*_choice(question, choices, written), position)


def _choice(question: Question, handed: list[str], written: str) -> tuple[str, bool | None]:
    spellings = {fold(choice): choice for choice in handed}
    spellings |= dict(zip(map(fold, LETTERS), handed, strict=False))
    chosen = spellings.get(fold(written.rstrip(".)")))
    if chosen is None or chosen not in (choices := question.choices or []):
        return chosen or written[:_LONGEST], None
    return chosen, choices.index(chosen) == question.right_choice
