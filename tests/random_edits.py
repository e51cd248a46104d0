"""Seeded edits through LibreOffice's own commands, and what it then shows by itself."""

from dataclasses import dataclass, field

from editing import open_hidden, quoted, run_macro

from sheetgen.live.manifest import SHEET
from sheetgen.live.references import Area

BASIC = """
Global doc, out
Sub Run(command, Optional key, Optional value)
  Dim helper : helper = createUnoService("com.sun.star.frame.DispatchHelper")
  Dim settings : settings = Array()
  If Not IsMissing(key) Then settings = Array(Setting(key, value))
  helper.executeDispatch(doc.CurrentController.Frame, ".uno:" & command, "", 0, settings)
End Sub
Function Cells(sheet, address)
  Cells = doc.Sheets.getByName(sheet).getCellRangeByName(address)
End Function
Sub Pick(sheet, address)
  doc.CurrentController.select(Cells(sheet, address))
End Sub
Sub Show(sheet, address)
  Dim row, text
  For Each row In Cells(sheet, address).DataArray
    text = text & Join(row, Chr(9)) & "|"
  Next
  Print #out, text
End Sub
Sub PasteValues()
  Dim helper : helper = createUnoService("com.sun.star.frame.DispatchHelper")
  helper.executeDispatch(doc.CurrentController.Frame, ".uno:InsertContents", "", 0, _
    Array(Setting("Flags", "SVD")))
End Sub
Sub UndoAll()
  Do While doc.UndoManager.isUndoPossible() : doc.UndoManager.undo() : Loop
End Sub
"""
HARMLESS = ["type", "clear", "copy", "sort", "note"]
CUTS = ["cut", "cut a row", "cut up", "drag"]
MOVING = [*CUTS, "shift in", "shift out", "rows", "columns"]


@dataclass
class Edit:
    lines: list = field(default_factory=list)
    harmless: bool = True  # the banner must stay green
    adds_column: bool = False  # of data, which no formula reads


def _args(area):
    return f"{quoted(area.sheet)}, {quoted(area._replace(sheet=''))}"


def command(name, area, flags=None):
    return [f"Pick({_args(area)})", f'Run("{name}"' + (f', "Flags", "{flags}")' if flags else ")")]


def typed(area, value):
    return [f"Pick({_args(area)})", f'Run("EnterString", "StringName", {quoted(value)})']


def values_over(source, target):
    return [*command("Copy", source), f"Pick({_args(target)})", "PasteValues()"]


def moved(area, down, across):
    top, left = max(area.top + down, 1), max(area.left + across, 1)
    return Area.of((area.sheet, top, left))


class Editor:
    """`table` is the input cells, and `values` has what may be typed in each of its columns."""

    def __init__(self, draw, table, values, last_column, others):
        self.draw, self.table, self.values, self.others = draw, table, values, others
        self.last_column = last_column

    def edit(self, kinds, elsewhere=False):
        """If `elsewhere`, the first is made on another sheet."""
        edit = Edit()
        for kind in kinds:
            table = self.draw.choice(self.others) if elsewhere else self.table
            # A row of a matrix holds its label and its total.
            spoils_matrix = kind in ("sort", "clear a row") and table.sheet != "Data"
            edit.harmless &= kind in (*HARMLESS, "clear a row") and not (elsewhere or spoils_matrix)
            edit.lines += self._lines(kind, table, edit)
            elsewhere = False
        return edit

    def _span(self, lines):
        """One, a few, or all from some point on."""
        start = self.draw.choice([lines[0], lines[-1], *self.draw.choices(lines, k=3)])
        return start, min(start + self.draw.choice([0, 0, 1, 2, len(lines)]), lines[-1])

    def _lines(self, kind, table, edit):
        draw = self.draw
        (top, bottom), (left, right) = self._span(table.rows), self._span(table.columns)
        area = Area(table.sheet, top, left, bottom, right)
        cell, step = (
            moved(area, 0, 0),
            draw.choice([(-1, 0), (1, 0), (0, -1), (0, 1), (3, 0), (0, 25)]),
        )
        value = draw.choice(self.values.get(left) or [1])
        match kind:
            case "type":
                return typed(cell, value)
            case "note":
                return typed(Area.of((table.sheet, top, self.last_column + 1)), "see the guide")
            case "clear":
                return command("ClearContents", area)
            case "clear a row":
                return command("ClearContents", area._replace(left=1, right=self.last_column))
            case "freeze":
                area = draw.choice([area, table])
                return values_over(area, area)
            case "paste wide":
                wide = area._replace(left=table.left, right=self.last_column)
                row = draw.choice([top, draw.randint(table.top, table.bottom - (bottom - top))])
                return values_over(wide, moved(wide, row - top, 0))
            case "undo":
                return ["UndoAll()"]
            case "copy":
                row = draw.randint(table.top, table.bottom - (bottom - top))
                return command("Copy", area) + command("Paste", moved(area, row - top, 0))
            case "sort":
                wide = table._replace(left=1, right=self.last_column)
                cells = draw.choice([wide, area._replace(top=table.top, bottom=table.bottom)])
                return [f"SortDown(Cells({_args(cells)}), {draw.randrange(len(cells.columns))})"]
            case "cut":
                return command("Cut", area) + command("Paste", moved(area, *step))
            case "cut a row":
                row = table._replace(top=top, bottom=top)
                target = moved(row, draw.choice(table.rows) - top, 0)
                return command("Cut", row) + command("Paste", target)
            case "cut up":
                rest = area._replace(top=min(top + 1, table.bottom), bottom=table.bottom)
                return command("Cut", rest) + command("Paste", moved(rest, -1, 0))
            case "drag":
                ends = f"Cells({_args(moved(area, *step))}).CellAddress, Cells({_args(area)})"
                return [f"Cells({_args(area)}).Spreadsheet.moveRange({ends}.RangeAddress)"]
            case "shift in":
                return command("InsertCell", area, draw.choice("V>")) + typed(cell, value)
            case "shift out":
                return command("DeleteCell", area, draw.choice("UL"))
            case "rows":
                side = draw.choice(["InsertRowsBefore", "InsertRowsAfter", "DeleteRows"])
                new = moved(cell, side == "InsertRowsAfter", 0)
                filled = side != "DeleteRows" and draw.random() < 0.7
                return command(side, cell) + (typed(new, value) if filled else [])
            case "columns":
                side = draw.choice(["InsertColumnsBefore", "InsertColumnsAfter", "DeleteColumns"])
                new = moved(cell, 0, side == "InsertColumnsAfter")
                filled = side != "DeleteColumns" and draw.random() < 0.7
                edit.adds_column = filled and table is self.table and not edit.lines
                return command(side, cell) + (typed(new, value) if filled else [])
        raise ValueError(kind)


def perform(jobs, folder, program=None):
    """For each edit of each (file, table, manifest's height, edits), made in a fresh copy: the rows
    of the table's sheet, and the manifest's column of figures."""
    results = folder / "shown.txt"
    lines = [
        f"out = FreeFile : Open {quoted(results)} For Output As #out",
    ]
    routines = [BASIC]
    for number, (path, table, height, edits) in enumerate(jobs):
        sheet = Area(table.sheet, 1, 1, table.bottom + 40, table.right + 40)
        shows = [f"Show({_args(area)})" for area in (sheet, Area(SHEET, 1, 2, height, 2))]
        for count, edit in enumerate(edits):
            steps = [open_hidden(path), *edit.lines, *shows, "doc.close(True)"]
            routines += [f"Sub Edit{number}x{count}", *steps, "End Sub"]
            lines.append(f"Edit{number}x{count}")
    run_macro([*lines, "Close #out"], folder / "profile", routines, program)
    shown = [
        [[_value(text) for text in row.split("\t")] for row in line.split("|")[:-1]]
        for line in results.read_text(encoding="utf-8").splitlines()
    ]
    assert len(shown) == 2 * sum(len(job[-1]) for job in jobs), "LibreOffice stopped"
    pairs = zip(shown[::2], shown[1::2], strict=True)
    return [[next(pairs) for _ in job[-1]] for job in jobs]


def _value(text):
    try:
        return float(text)
    except ValueError:
        return text or None
