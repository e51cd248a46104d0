"""`--help` in the user's language. Its texts are in each language's help.toml."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy

import click

from sheetgen.analyses.catalogue import PARTS
from sheetgen.locales import language, languages, t


def describe(app: click.Group, arguments: Sequence[str]) -> None:
    """Give the commands and options their texts, in the language of `--lang` or of the system."""
    asked = re.findall(r"--lang[ =](\w+)", " ".join(arguments))
    with language(next((code for code in reversed(asked) if code in languages()), None)):
        named = app.commands.get(arguments[0]) if arguments else None
        context = _context_class()
        if named and not isinstance(named, click.Group) and "--help" not in arguments:
            named.context_class = context  # it can print no more than its line of usage
        else:
            _describe(named or app, context, "sheetgen" if named else "")


def _describe(command: click.Command, context: type[click.Context], group: str = "") -> None:
    command.context_class, command.help = context, t(f"help.{command.name}.about")
    # Commands share their options, and may say different things of one.
    command.params = [copy(parameter) for parameter in command.params]
    for option in command.params:
        if isinstance(option, click.Option):
            option.help = _option_text(str(option.name), (str(command.name), group, "options"))
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _describe(inner, context, str(command.name))


def _option_text(name: str, tables: Sequence[str]) -> str | None:
    """From the first of the tables that has one."""
    for table in tables:
        with suppress(KeyError):
            return t(f"help.{table}.{name}", parts=", ".join(PARTS))
    return None


def _context_class() -> type[click.Context]:
    """One that puts click's own few words into the current language."""
    words = {key: t(f"cli.click.{key}") for key in ("usage", "help", "default")}
    headings = {"Options": t("cli.click.options"), "Commands": t("cli.click.commands")}

    class Formatter(click.HelpFormatter):
        def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
            super().write_usage(prog, args, f"{words['usage']} ")

        def write_heading(self, heading: str) -> None:
            self.write(f"{headings.get(heading, heading)}\n")

        def write_dl(
            self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2
        ) -> None:
            default = f"[{words['default']}"
            own = [
                (term, words["help"] if term == "--help" else text.replace("[default:", default))
                for term, text in rows
            ]
            super().write_dl(own, col_max, col_spacing)

    class Context(click.Context):
        formatter_class = Formatter

    return Context
