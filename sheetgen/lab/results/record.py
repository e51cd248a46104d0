"""What a folder of marks remembers, so that late returns add to it. A stored format."""

import json
import os
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from sheetgen.data.limits import read_bytes
from sheetgen.errors import InputError
from sheetgen.lab.files import MARKS, RECORD
from sheetgen.lab.marking.marks import Mark
from sheetgen.lab.returns.paper import Refusal
from sheetgen.lab.setup.spec import Spec
from sheetgen.locales import t

FORMAT = 1
WORKBOOK = "marks.xlsx"
_SUFFIXES = {".xlsx", ".ods", ".xls"}


class Edits(Struct, frozen=True):
    """What the teacher wrote on a student's row."""

    steps: dict[str, float | None] = {}  # in place of the points computed
    adjustment: float | None = None
    comment: str = ""
    counts: bool | None = None  # whether the disputed file does
    total: float | None = None  # stands whatever the points
    added: dict[str, float | str] = {}  # in columns of her own, by heading


class ListedStudent(Struct, frozen=True):
    """A row of the marks workbook, before any edit."""

    label: str
    name: str
    seals: dict[str, int]
    points: dict[str, float]
    case: int | None  # what their mark waits on
    own_points: float | None  # of their own file, if another is disputed
    replies: dict[str, int] = {}  # a checksum of each answer that she marks
    positions: dict[str, int] = {}  # in the handout, of each of the other questions


class Listing(Struct, frozen=True):
    """A marks workbook as it was written, against which her edits show."""

    language: str
    headings: dict[str, str]  # of its columns; a step's is under `step.` and its key
    students: list[ListedStudent]

    @property
    def stamp(self) -> str:
        """What the workbook holds, on its hidden sheet, to say which it is."""
        return f"marks-{crc32(ascii(self).encode()):08x}"


class MarksRecord(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    scheme: str
    marks: list[Mark]
    refused: list[Refusal]
    listings: dict[str, Listing]  # by stamp, the latest last: she may have an earlier one open

    def content(self) -> bytes:
        # Python's own encoder also takes the bytes in a file's name that are no characters.
        return json.dumps(msgspec.to_builtins(self, enc_hook=str)).encode()


def scheme_of(spec: Spec) -> str:
    """All that two marks must have in common to stand in one gradebook."""
    steps = [(key, points, spec.typed(key)) for key, points in spec.points().items()]
    steps += [(key, q.right_choice or 0, 0) for key, q in spec.asked.items() if q.choices]
    return json.dumps(
        [spec.material, spec.title, spec.seed, spec.label_names, spec.marking.mistake, steps]
    )


def read_record(folder: Path) -> MarksRecord | None:
    path = folder / RECORD
    if not path.is_file():
        return None
    try:
        stored = json.loads(read_bytes(path, str(path)))
        if stored["format"] > FORMAT:
            raise InputError(t("manifest.newer", file=path, version=stored["format"], known=FORMAT))
        return msgspec.convert(stored, MarksRecord, dec_hook=lambda kind, text: kind(text))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        raise InputError(t("lab.record.damaged", file=path)) from error


def saved_workbooks(folder: Path) -> list[Path]:
    """The latest first. She may have saved hers as an .ods, or under another name."""
    saved = (path for path in folder.glob("[!.~]*") if path.suffix.lower() in _SUFFIXES)
    return sorted(filter(Path.is_file, saved), key=lambda path: -path.stat().st_mtime_ns)


def marks_folders(lab: Path) -> list[Path]:
    """marks/, marks-2/ and so on, then the name for the next."""
    numbers = [
        name for path in lab.glob(f"{MARKS}-*") if (name := path.name.partition("-")[2]).isdecimal()
    ]
    taken = sorted({*map(int, numbers), *[1] * os.path.lexists(lab / MARKS)})
    following = max(taken, default=0) + 1
    return [lab / (f"{MARKS}-{n}" if n > 1 else MARKS) for n in (*taken, following)]
