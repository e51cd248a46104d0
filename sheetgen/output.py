"""Where a result goes, and writing it so that nothing is ever half written or lost."""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sheetgen.errors import InputError
from sheetgen.locales import t
from sheetgen.scratch import tidy_stop

_CAUSES = {
    errno.EEXIST: "exists",
    errno.ENOSPC: "full",
    errno.EDQUOT: "full",
    errno.EFBIG: "full",
    errno.EACCES: "denied",  # Windows also says this of a file that is open elsewhere
    errno.EPERM: "denied",
    errno.EROFS: "denied",
    errno.EBUSY: "denied",
}


class OutputExists(InputError):
    def __init__(self, path: Path) -> None:
        self.path, self._message = path, t("output.exists", file=path)
        super().__init__(path)

    def __str__(self) -> str:
        return self._message


def choose_output(
    output: str | Path | None,
    inputs: Sequence[object],
    *,
    force: bool,
    tag: str,
    suffix: str = ".xlsx",
) -> Path:
    """The path to write to: `output`, or a name beside the first of `inputs` that is a file.

    `tag` tells the default name from an input's own, and is the name when no input is a file.
    """
    paths = [Path(x) for x in inputs if isinstance(x, str | os.PathLike) and x != "-"]
    try:
        path = _default(paths, tag, suffix) if output is None else Path(output)
        if (fault := _fault(path, paths, force, suffix)) == "exists":
            raise OutputExists(path)
        if fault:
            raise InputError(t(f"output.{fault}", file=path, folder=path.parent, suffix=suffix))
    except OSError as error:
        raise _refusal(error.filename, error) from error
    return path


def _default(inputs: list[Path], tag: str, suffix: str) -> Path:
    # A pipe, such as /dev/stdin, has nothing beside it.
    first = next((path for path in inputs if path.is_file()), None)
    if first is None:
        return Path(tag + suffix)
    path = first.with_suffix(suffix)
    return first.with_name(f"{first.stem}-{tag}{suffix}") if _is_among(path, inputs) else path


def _fault(path: Path, inputs: list[Path], force: bool, suffix: str) -> str | None:
    if _is_among(path, inputs):
        return "is_input"
    if path.is_dir():
        return "is_folder"
    if path.suffix.lower() != suffix:
        return "suffix"
    if not path.parent.is_dir():
        return "no_folder"
    return "exists" if os.path.lexists(path) and not force else None


def _is_among(path: Path, inputs: list[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in inputs)


@tidy_stop()
def write_atomically(path: Path, content: bytes, *, force: bool = True) -> None:
    """Put the file in place in one step, or leave it as it was and nothing beside it.

    Without `force`, a file that has appeared since `choose_output` is refused, not replaced.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # some drives keep no permissions
                    draft.chmod(target.stat().st_mode & 0o777)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if force:
            draft.replace(target)
        else:
            _claim(target, draft)
    except OSError as error:
        raise _refusal(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _claim(target: Path, draft: Path) -> None:
    """Of several runs that want the same free name, all but one get FileExistsError."""
    try:
        target.hardlink_to(draft)
    except FileExistsError:
        raise
    except (OSError, NotImplementedError):  # memory sticks and some shares have no links
        target.touch(exist_ok=False)
        try:
            draft.replace(target)
        except OSError:
            target.unlink()
            raise


def _refusal(path: object, error: OSError) -> InputError:
    cause = _CAUSES.get(error.errno or 0, "failed")
    return InputError(t(f"output.{cause}", file=path, cause=error.strerror))
