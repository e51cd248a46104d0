"""Edit workbooks in real LibreOffice, as a user would, through a macro in a profile of its own."""

import subprocess
from xml.sax.saxutils import escape

from sheetgen.live.references import Area
from sheetgen.readback.recalc.libreoffice import find_soffice

FILTERS = {
    ".xlsx": "Calc MS Excel 2007 XML",
    ".ods": "calc8",
    ".xls": "MS Excel 97",
    ".html": "HTML (StarCalc)",
}
NO_QUESTIONS = 'createUnoService("com.sun.star.sheet.GlobalSheetSettings").ReplaceCellsWarning = 0'
PROLOGUE = """
Function Setting(key, value)
  Dim pair As New com.sun.star.beans.PropertyValue
  pair.Name = key : pair.Value = value : Setting = pair
End Function
Sub SortDown(area, column)
  Dim fields(0) As New com.sun.star.table.TableSortField
  fields(0).Field = column : fields(0).IsAscending = False
  area.sort(Array(Setting("SortFields", fields()), Setting("ContainsHeader", False)))
End Sub
"""


def quoted(value):
    return '"' + str(value).replace('"', '""') + '"'


def _sheet(name):
    return f"doc.Sheets.getByName({quoted(name)})"


def _range(reference):
    area = Area.parse(reference)
    return f"{_sheet(area.sheet)}.getCellRangeByName({quoted(area._replace(sheet=''))})"


def type_in(reference, content):
    """A number, a label or a formula, the last with English names and semicolons."""
    return f"{_range(reference)}.setFormula({quoted(content)})"


def clear(reference):
    return f"{_range(reference)}.clearContents(23)"


def drag(source, target):
    sheet = _sheet(Area.parse(source).sheet)
    return f"{sheet}.moveRange({_range(target)}.CellAddress, {_range(source)}.RangeAddress)"


def insert_row(reference):
    return f"{_range(reference)}.Rows.insertByIndex(0, 1)"


def insert_column(reference):
    return f"{_range(reference)}.Columns.insertByIndex(0, 1)"


def delete_row(reference):
    return f"{_range(reference)}.Rows.removeByIndex(0, 1)"


def sort_descending(reference):
    """By the first column."""
    return f"SortDown({_range(reference)}, 0)"


def rename(sheet, name):
    return f"{_sheet(sheet)}.Name = {quoted(name)}"


def delete_sheet(sheet):
    return f"doc.Sheets.removeByName({quoted(sheet)})"


def stop_recalculating():
    return "doc.enableAutomaticCalculation(False)"


def edit_all(jobs, profile, routines=()):
    """Run (source, steps, target) jobs in one call. The target's suffix gives its format."""
    lines = []
    for source, steps, target in jobs:
        form = quoted(FILTERS[target.suffix])
        lines += [
            open_hidden(source),
            *steps,
            f'doc.storeToURL({quoted(target.as_uri())}, Array(Setting("FilterName", {form})))',
            "doc.close(True)",
        ]
    run_macro(lines, profile, routines)
    missing = [target.name for _, _, target in jobs if not target.exists()]
    assert not missing, f"LibreOffice stopped at {missing[0]}"


def open_hidden(path):
    hidden = 'Array(Setting("Hidden", True))'
    return f'doc = StarDesktop.loadComponentFromURL({quoted(path.as_uri())}, "_blank", 0, {hidden})'


def run_macro(lines, profile, routines=(), program=None):
    """Lines of LibreOffice Basic. It stops, silently, at the first that fails."""
    main = ["Sub Main", "On Error GoTo done", NO_QUESTIONS, *lines, "done:", "End Sub"]
    script = "\n".join([PROLOGUE, *routines, *main])
    command = [program or find_soffice(), f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    # The first start lays out the profile, with an empty macro module.
    subprocess.run([*command, "--terminate_after_init"], capture_output=True, timeout=120)
    (profile / "user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{escape(script)}</script:module>',
        encoding="utf-8",
    )
    subprocess.run([*command, "macro:///Standard.Module1.Main"], capture_output=True, timeout=900)
