"""The text of a file."""

import re
from itertools import filterfalse, islice

from sheetgen.data.cells import quoted
from sheetgen.errors import InputError
from sheetgen.locales import t

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "cp932", "cp949", "gb18030", "big5"),
    *(f"cp{page}" for page in range(1250, 1257)),
)
_WESTERN = "Windows-1252"
_CELL = re.compile(rb'[^\t,;"]+')
_SAMPLE_LINES = 2_000


def decode(content: bytes, name: str, encoding: str | None) -> tuple[str, str, list[str]]:
    """The text, with plain line feeds; its encoding; and a note if that was a guess."""
    notes = []
    if not encoding and content.isascii():
        encoding = "utf-8"
    elif not encoding:
        # Codes and numbers would drown the few accented cells, which alone tell encodings apart.
        lines = islice(filterfalse(bytes.isascii, content.splitlines()), _SAMPLE_LINES)
        cells = (cell for line in lines for cell in _CELL.findall(line) if not cell.isascii())
        sample = b"".join(cell + b" " for cell in dict.fromkeys(cells))
        encoding = _likeliest(sample)
        if not encoding.lower().startswith("utf"):
            words = quoted(sample[:400].decode(encoding, errors="ignore").strip())
            notes.append(t("read.note.encoding", file=name, name=encoding, sample=words))
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(t("input.text.unknown_encoding", name=quoted(encoding))) from None
    except ValueError:
        raise InputError(t("input.text.not_in", file=name, name=quoted(encoding))) from None
    if text.count("\0") * 10 > len(text):
        raise InputError(t("input.text.undecodable", file=name))
    text = text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), encoding, notes


def _likeliest(sample: bytes) -> str:
    from chardet import detect_all

    guesses = detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS)
    western = max((one["confidence"] for one in guesses if one["encoding"] == _WESTERN), default=-1)
    # A few accents tell little, and English and French programs write the western code page.
    is_close = guesses[0]["confidence"] < min(4 * western + 0.02, 0.9) or len(sample) < 3
    return _WESTERN if is_close else guesses[0]["encoding"] or "utf-8"
