"""What the variables of one workbook have in common."""

from collections.abc import Collection
from typing import NamedTuple, Self

from sheetgen.analyses.inputs import ItemRows, bands_parts, confidence_parts
from sheetgen.data.model import Annotations
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.workbook.spec import Part
from sheetgen.statistics.confidence import Confidence
from sheetgen.statistics.readings import krippendorff, landis_koch


class Standards:
    """The thresholds of the readings and the confidence level, which users may edit."""

    def __init__(self) -> None:
        self.kappa_bands, self.alpha_bands = landis_koch(), krippendorff()
        self.confidence = Confidence()

    def parts(self) -> list[Part]:
        bands = [*bands_parts(self.kappa_bands), *bands_parts(self.alpha_bands)]
        return [*bands, *confidence_parts(self.confidence)]


class Common(NamedTuple):
    items: ItemRows
    standards: Standards
    evaluator: Evaluator
    variable: str | None = None
    headers: Collection[str] = ()  # those that already say which variable they are of

    @classmethod
    def of(cls, data: Annotations, spare_rows: int) -> Self:
        return cls(ItemRows(data.items, data.carried, spare_rows), Standards(), Evaluator())

    def title(self, header: str) -> str:
        """A column's header on the Data sheet."""
        is_clear = self.variable is None or header in self.headers
        return header if is_clear else f"{self.variable} · {header}"
