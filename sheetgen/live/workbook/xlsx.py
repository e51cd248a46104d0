"""Write a plan: its sheets' settings, rules and charts through XlsxWriter, and its cells."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from msgspec.structs import replace
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from sheetgen.live import manifest
from sheetgen.live.formula.expression import Constant, Expr, Operation, let
from sheetgen.live.formula.functions import IF
from sheetgen.live.references import sheet_prefix
from sheetgen.live.workbook import charts, theme
from sheetgen.live.workbook.fills import manifest_fills, patch_fills
from sheetgen.live.workbook.layout import ROW_HEIGHT, LaidOutSheet, Patch
from sheetgen.live.workbook.package import Package
from sheetgen.live.workbook.plan import Plan
from sheetgen.live.workbook.sheet_data import Fill, SheetData
from sheetgen.live.workbook.sizing import SCREEN, Sizes, measure, page_breaks
from sheetgen.live.workbook.sorting import declare_sortable
from sheetgen.live.workbook.spec import Chart, Look, Number, Role, Wording

_A4 = 9
_ALLOWED_IF_LOCKED = ("format_cells", "format_columns", "format_rows", "objects")
_AREAS_A_RULE = 100
_POINTS_A_PIXEL = 0.75
_BETWEEN_CHARTS = 12  # pixels
_WIDEST_PAGE = 2100  # pixels: any wider, and the print is under 5 points


def write(
    plan: Plan,
    figures: Sequence[manifest.ListedFigure],
    wording: Wording,
    advance: Callable[[int], None] = lambda _: None,
) -> bytes:
    """`advance` is told of each batch of cells written. Raises LimitError."""
    package = Package(plan.book.title)
    writer = _Writer(package, plan, wording)
    drafts = [writer.page(page) for page in plan.pages]
    package.book.add_worksheet(manifest.SHEET).hide()

    def sheets() -> Iterator[SheetData]:
        regions: list[manifest.Region] = []
        for page, (sizes, looks) in zip(plan.pages, drafts, strict=True):
            fills: list[Fill] = []
            for patch, look in looks:
                if patch.ends_row:
                    rows, left = patch.place.rows(), patch.place.column
                    blanks = np.full((len(rows), len(sizes.widths) - left + 1), None)
                    fills.append(Fill(rows, left, look, blanks))
                fills += patch_fills(plan, patch, look, regions)
            yield SheetData(page.sheet.name, fills, sizes.heights, ROW_HEIGHT)
        entries = manifest.manifest_rows(
            wording.language, figures, regions, plan.book.properties, plan.inputs
        )
        yield SheetData(manifest.SHEET, manifest_fills(entries))

    return package.close(sheets(), advance)


class _Writer:
    def __init__(self, package: Package, plan: Plan, wording: Wording) -> None:
        self._package, self._book, self._plan, self._wording = package, package.book, plan, wording
        self._sheets = {p.sheet.name: self._book.add_worksheet(p.sheet.name) for p in plan.pages}
        self._format, self._highlight = cache(self._cell_format), cache(self._highlight_format)
        names = {p.block: p.cell.defined_name for p in plan.patches if p.cell.defined_name}
        # Excel 2007's conditional formats reach another sheet only through a name.
        self._rule_printer = replace(plan.printer, names=names)
        self._names = tuple(
            (name, plan.printer.areas(block.whole())[0]) for block, name in names.items()
        )
        for name, area in self._names:
            self._book.define_name(name, f"={area.anchored()}")

    def page(self, page: LaidOutSheet) -> tuple[Sizes, list[tuple[Patch, Format]]]:
        """Everything but its cells, for which it gives sizes and looks."""
        sheet = self._sheets[page.sheet.name]
        sizes = measure(page, self._plan.evaluator, self._wording.undefined)
        looks = []
        for number, patch in enumerate(page.patches):
            if patch.cell.role is not Role.UNSEEN:
                looks.append((patch, self._look(patch, wrapped=number in sizes.wrapped)))
                self._rules(sheet, patch)
            if patch.cell.role is Role.LINK:
                self._links(sheet, *looks[-1])
        for row, column, chart in page.charts:
            self._chart(sheet, row, column, chart)
        # In an exercise, filling down would carry the warning into the answers.
        if not (self._plan.emptied or page.sheet.hidden):
            self._warn_of_formulas(sheet, page)
        declare_sortable(sheet, page, self._plan, self._wording.left_behind)
        _set_up(sheet, page, sizes)
        return sizes, looks

    def _warn_of_formulas(self, sheet: Worksheet, page: LaidOutSheet) -> None:
        """No portable formula tells that another was typed over, so a rule asks first."""
        live = filter(self._plan.has_formulas, page.patches)
        areas = [a for p in live if p.cell.role is not Role.INPUT for a in p.place.areas()]
        never = {"validate": "length", "criteria": "<", "value": 0, "error_type": "warning"}
        for start in range(0, len(areas), _AREAS_A_RULE):
            some = areas[start : start + _AREAS_A_RULE]
            cells = " ".join(str(area._replace(sheet="")) for area in some)
            rule = never | {"multi_range": cells, "error_message": self._wording.over_formula}
            sheet.data_validation(*some[0].corners(), rule)

    def _links(self, sheet: Worksheet, patch: Patch, look: Format) -> None:
        names = [*map(str, self._plan.values(patch.block).flat)]
        links = zip(patch.place.positions(), names, patch.cell.sheets or names, strict=True)
        for (row, column), name, target in links:
            sheet.write_url(row - 1, column - 1, f"internal:{sheet_prefix(target)}A1", look, name)

    def _chart(self, sheet: Worksheet, row: int, column: int, chart: Chart, left: int = 0) -> None:
        drawing = charts.draw(chart, self._book, self._plan)
        options = {"description": chart.description, "object_position": 2, "x_offset": left}
        sheet.insert_chart(row - 1, column - 1, drawing, options)
        if chart.beside:
            self._chart(sheet, row, column, chart.beside, left + chart.width + _BETWEEN_CHARTS)

    def _look(self, patch: Patch, *, wrapped: bool) -> Format:
        cell = patch.cell
        is_ruled = cell.role is Role.HEADING and patch.place.column > 1
        return self._format(cell.role, cell.number, cell.align, wrapped, patch.ends_row, is_ruled)

    def _cell_format(
        self, role: Role, number: Number, align: str, wrapped: bool, indented: bool, is_ruled: bool
    ) -> Format:
        own: theme.Properties = {"num_format": number.value, "align": align, "text_wrap": wrapped}
        if indented:
            own["indent"] = 1
        elif is_ruled:
            own |= {"left": 1, "left_color": theme.GREY}  # or long headings read as one
        return self._package.look(theme.BASE | own | theme.ROLES[role])

    def _highlight_format(self, look: Look, number: Number, says: str) -> Format:
        own = dict(theme.LOOKS[look])
        if sign := theme.SIGNS.get(look):
            digits = (Number.GENERAL if number is Number.TEXT else number).value
            sections = (digits, f"-{digits}", digits, "@")
            own["num_format"] = ";".join(f'"{sign} "{section}' for section in sections)
        elif says:
            own["num_format"] = f'General;-General;General;"{says}"'
        return self._book.add_format(own)

    def _rules(self, sheet: Worksheet, patch: Patch) -> None:
        cell, validation = patch.cell, self._validation(patch)
        if not (cell.highlights or validation):
            return
        areas = [area.corners() for area in patch.place.areas()]
        for highlight in cell.highlights:
            rules = [theme.SCALE] * len(areas)
            if highlight.when is not None:
                look = {"format": self._highlight(highlight.look, cell.number, highlight.says)}
                rules = [look | rule for rule in self._conditions(highlight.when, patch)]
            for corners, rule in zip(areas, rules, strict=True):
                sheet.conditional_format(*corners, dict(rule))
        if validation:
            for corners in areas:
                sheet.data_validation(*corners, dict(validation))

    def _conditions(self, when: Expr, patch: Patch) -> list[dict[str, Any]]:
        """One for each rectangle. A test of a cell's own value is faster without a formula."""
        let(f"a highlight of {patch.block.name}", IF(when, 1, 0))  # held to the rules of a formula
        match when:
            case Operation(operator, cells, Constant(value)) if cells is patch.block:
                bound = f'"{value}"' if isinstance(value, str) else value
                rule = {"type": "cell", "criteria": operator.symbol, "value": bound}
                return [rule] * patch.place.shape[0]
        formulas = self._plan.printed(
            self._rule_printer.corner_formulas, when, patch.place, self._names
        )
        return [{"type": "formula", "criteria": formula} for formula in formulas]

    def _validation(self, patch: Patch) -> dict[str, Any] | None:
        if choices := patch.cell.choices:
            source = f"={self._plan.printer.areas(choices)[0].anchored()}"
            return {
                "validate": "list",
                "source": source,
                "error_message": self._wording.not_a_choice,
                "show_error": not patch.cell.joined_by,
            }
        if patch.cell.between:
            low, high = patch.cell.between
            bounds = {"criteria": "between", "minimum": low, "maximum": high}
            message = self._wording.out_of_bounds.format(low=f"{low:g}", high=f"{high:g}")
            kind = "integer" if patch.cell.number is Number.COUNT else "decimal"
            return {"validate": kind, **bounds, "error_message": message}
        return None


def _set_up(sheet: Worksheet, page: LaidOutSheet, sizes: Sizes) -> None:
    for column, width in sizes.widths.items():
        sheet.set_column_pixels(column - 1, column - 1, width, None, {"hidden": not width})
    # Left to fit the rows, LibreOffice tries each conditional format, and opens three times slower.
    sheet.set_default_row(ROW_HEIGHT * _POINTS_A_PIXEL)
    # XlsxWriter anchors a chart by the heights of the rows that it covers.
    for row, height in sizes.heights.items() if page.charts else ():
        sheet.set_row_pixels(row - 1, height)
    if page.sheet.hidden:
        sheet.hide()
    if page.sheet.locked:
        sheet.protect(options=dict.fromkeys(_ALLOWED_IF_LOCKED, True))
    sheet.hide_gridlines(2)
    sheet.set_tab_color(theme.TABS[page.sheet.role])
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # 0012 is text on purpose
    if page.frozen:
        sheet.freeze_panes(page.frozen.top, int(sizes.width > SCREEN))
        sheet.repeat_rows(page.frozen.top - 1)
    elif page.bar_end:
        sheet.freeze_panes(page.bar_end, int(sizes.width > SCREEN))
    sheet.set_paper(_A4)
    if sizes.landscape:
        sheet.set_landscape()
    sheet.set_margins(0.5, 0.5, 0.6, 0.7)
    pages_across = math.ceil(sizes.width / _WIDEST_PAGE) if page.frozen else 1
    sheet.fit_to_pages(pages_across, 0)
    if pages_across > 1:
        sheet.repeat_columns(0)
    sheet.set_h_pagebreaks(page_breaks(page, sizes))
    sheet.set_footer("&L&A&R&P / &N")
