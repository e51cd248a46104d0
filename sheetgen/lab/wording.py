"""Numbers, points and paragraphs, as the reader's language writes them."""

from sheetgen.live.workbook.spec import Text
from sheetgen.locales import t, with_decimal_sign


def number_text(number: float, digits: int = 2) -> str:
    return with_decimal_sign(f"{round(number, digits) + 0.0:.12g}")


def points_text(points: float) -> str:
    return t("lab.point" if points == 1 else "lab.points", points=number_text(points))


def score_text(points: float, out_of: float) -> str:
    return f"{number_text(points)} / {number_text(out_of)}"


def mistake_name(why: str) -> str:
    return t(f"teaching.mistakes.{why}.name")


def paragraphs(text: str) -> list[Text]:
    return [Text(line) for line in text.splitlines() if line.strip()]
