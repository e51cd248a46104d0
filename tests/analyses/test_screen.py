"""What the samples' workbooks look like on a laptop's screen, in each language."""

from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest

import sheetgen
from sheetgen.live.workbook import theme
from sheetgen.live.workbook.spec import Role

pytestmark = pytest.mark.thorough

SAMPLES = Path(__file__).parents[2] / "samples"
SCREEN = 1220  # pixels of cells, in LibreOffice's window at 1366 × 768
MARKS = {name: [n + (n * k) % 3 / 2 for n in range(30)] for k, name in enumerate("abc")}
SPAM = {"scores": "forest,keywords", "positive": "spam", "fold": "fold"}
BOOKS = {
    "nominal": ("agreement", "sentiment.csv", {}),
    "interval": ("agreement", MARKS, {"scale": "interval", "annotators": "a,b,c"}),
    "codebook": ("agreement", "headlines.csv", {"codebook": SAMPLES / "headlines-codebook.csv"}),
    "sets": ("agreement", "reviews.csv", {"multi_label": ";"}),
    "scores": ("classifier", "spam.csv", SPAM),
    "predictions": ("classifier", "languages.csv", {"predictions": "trigrams,stopwords"}),
    "matrix": ("classifier", "fruit-matrix.csv", {"matrix": True, "positive": "banane"}),
    "resample": ("resample", "vowels.csv", {}),
    "spans": ("spans", "entities.tsv", {}),
}


@pytest.fixture(scope="module", params=[f"{name} {x}" for name in BOOKS for x in ("en", "fr")])
def sheets(request, tmp_path_factory):
    name, lang = request.param.split()
    command, data, options = BOOKS[name]
    path = tmp_path_factory.mktemp("screen") / "book.xlsx"
    source = SAMPLES / data if isinstance(data, str) else data
    getattr(sheetgen, command)(source, output=path, lang=lang, **options)
    book = openpyxl.load_workbook(path, data_only=True)
    return [sheet for sheet in book if sheet.sheet_state == "visible"]


def pixels(sheet, last):
    """Up to the right edge of a column."""
    shown = [d for d in sheet.column_dimensions.values() if not d.hidden]
    return sum(round(7 * d.width) * len(range(d.min, min(d.max, last) + 1)) for d in shown)


def test_the_summary_fits(sheets):
    assert pixels(sheets[0], sheets[0].max_column) <= SCREEN


def test_results_are_in_view_with_the_start_of_their_notes(sheets):
    for sheet in sheets:
        if sheet.sheet_properties.tabColor.rgb[2:] != theme.TABS[Role.RESULT][1:]:
            continue
        if not sheet.freeze_panes:  # a long table may scroll
            for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value):
                if cell.alignment.indent:
                    assert pixels(sheet, cell.column - 1) + 200 <= SCREEN, cell
                elif isinstance(cell.value, int | float):
                    assert pixels(sheet, cell.column) <= SCREEN, cell


def test_no_text_touches_the_figure_on_its_left(sheets):
    for left, right in (pair for sheet in sheets for row in sheet for pair in pairwise(row)):
        if left.value is not None and right.value and left.alignment.horizontal == "right":
            assert right.alignment.horizontal != "left" or right.alignment.indent, right


def test_no_heading_stretches_the_row_of_an_item(sheets):
    for sheet in (sheet for sheet in sheets if sheet.freeze_panes):
        for row in sheet.iter_rows(min_row=sheet[sheet.freeze_panes].row):
            wrapped = [cell for cell in row if cell.alignment.wrap_text and cell.font.b]
            assert row[0].font.b or not wrapped, wrapped


def test_columns_of_charts_are_not_slabs(sheets):
    for chart in (chart for sheet in sheets for chart in sheet._charts):
        if chart.tagname == "barChart":
            groups = chart.series[0].val.numRef.numCache.ptCount
            abreast = 1 if chart.overlap == 100 else len(chart.series)
            assert groups * (abreast + chart.gapWidth / 100) >= 6  # columns' widths in the chart
