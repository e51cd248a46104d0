"""What the user may say about annotations and predictions. Each field is a command's option."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from sheetgen.data.model import MEASURED, Label, Scale
from sheetgen.data.options import ColumnName, DataSource, TableOptions

_PANELS = ("annotators", "counts", "judges")


class AnnotationOptions(TableOptions, frozen=True, kw_only=True):
    LISTS = (*TableOptions.LISTS, *_PANELS)
    COLUMNS = (*TableOptions.COLUMNS, *_PANELS, "label_column", "annotator_column", "count_column")

    annotators: Sequence[ColumnName] | None = None
    judges: Sequence[ColumnName] | None = None  # in long data or files, annotators' names
    epsilon: float | None = None
    label_column: ColumnName | None = None
    annotator_column: ColumnName | None = None
    counts: Sequence[ColumnName] | None = None
    matrix: bool | None = None
    count_column: ColumnName | None = None  # "" says that there is none
    gold_file: DataSource | None = None
    scale: Scale | None = None
    multi_label: str | None = None  # what parts the labels of a cell
    variable: Sequence[str | Mapping[str, Any]] | None = None
    codebook: DataSource | None = None

    @property
    def is_measured(self) -> bool:
        return self.scale in MEASURED

    @property
    def is_long(self) -> bool:
        return self.label_column is not None or self.annotator_column is not None

    @property
    def refused_with_variables(self) -> list[str]:
        """The options given that speak of one variable."""
        names = ("annotators", "label_column", "counts", "matrix", "count_column", "gold")
        return [name for name in (*names, "judges", "epsilon") if getattr(self, name)]

    @property
    def is_wide(self) -> bool:
        return bool(self.annotators or self.counts)


class ClassifierOptions(TableOptions, frozen=True, kw_only=True):
    LISTS = (*TableOptions.LISTS, "predictions", "scores")
    COLUMNS = (*TableOptions.COLUMNS, "predictions", "scores", "fold", "confidence", "count_column")

    predictions: Sequence[ColumnName] | None = None
    scores: Sequence[ColumnName] | None = None
    class_scores: Mapping[Label, ColumnName] | None = None
    confidence: ColumnName | None = None  # "" says that no column is one
    positive: Label | None = None
    threshold: float | None = None
    fold: ColumnName | None = None
    matrix: bool | None = None
    gold_in: Literal["rows", "columns"] | None = None
    count_column: ColumnName | None = None

    @property
    def names_models(self) -> bool:
        return bool(self.predictions or self.scores or self.class_scores)

    def named_columns(self) -> list[ColumnName | None]:
        return [*super().named_columns(), *(self.class_scores or {}).values()]
