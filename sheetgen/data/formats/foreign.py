"""Formats that are not read, so that the refusal can name them."""

from sheetgen.errors import InputError
from sheetgen.locales import t

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files start

_STARTS: dict[str, bytes | tuple[bytes, ...]] = {
    "PDF": b"%PDF-",
    "Stata": (b"<stata_dta>", *(bytes([v, end, 1, 0]) for v in range(105, 116) for end in (1, 2))),
    "SPSS": (b"$FL2@", b"$FL3@"),
    "SAS": (bytes(12) + b"\xc2\xea\x81\x60", b"HEADER RECORD*******"),
    "R": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"X\n\0\0\0\2", b"X\n\0\0\0\3"),
    "MATLAB": (b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file"),
    "Parquet": b"PAR1\x15",
    "Arrow": b"ARROW1\x00",
    "HDF5": b"\x89HDF",
    "NumPy": b"\x93NUMPY",
    "pickle": (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"),
    "SQLite": b"SQLite format",
    "ARFF": (b"@relation ", b"@RELATION ", b"@Relation "),
    "gzip (.gz, .rds, .RData)": b"\x1f\x8b",
    "RAR, 7-Zip, xz": (b"Rar!\x1a", b"7z\xbc\xaf", b"\xfd7zXZ"),
    "PNG, JPEG": (b"\x89PNG", b"\xff\xd8\xff"),
    "RTF": b"{\\rtf",
}
_MARKUP = (b"<?xml", b"<!doctype", b"<html", b"<table")
# The names of a zip's parts stand unpacked in its bytes.
_ZIP_PARTS = {
    "Word": b"word/document.xml",
    "PowerPoint": b"ppt/presentation.xml",
    "Numbers": b"Index/Document.iwa",
    "Excel (.xlsb)": b"xl/workbook.bin",
    "OpenDocument (.odt)": b"vnd.oasis.opendocument.text",
}
_WORKBOOK_PARTS = (b"xl/workbook", b"content.xml", b"[Content_Types]", b"opendocument")


def is_plain_zip(content: bytes) -> bool:
    parts = (*_WORKBOOK_PARTS, *_ZIP_PARTS.values())
    return content.startswith(ZIP) and not any(part in content for part in parts)


def check_readable(content: bytes, name: str) -> None:
    if content.startswith(ZIP):
        found = [form for form, part in _ZIP_PARTS.items() if part in content]
        found += ["zip"] * is_plain_zip(content)
    else:
        top = content[:400].removeprefix(b"\xef\xbb\xbf")
        found = [form for form, start in _STARTS.items() if content.startswith(start)]
        found += ["SPSS"] * (b"SPSS PORT FILE" in top.partition(b"\n")[0])
        found += ["HTML, XML"] * top.lstrip().lower().startswith(_MARKUP)
    if found:
        raise InputError(t("input.file.format", file=name, form=found[0]))
