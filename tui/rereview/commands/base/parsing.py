"""From words on the command line to one command's arguments."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import rereview
from rereview.commands.table import ALIASES, COMMANDS, GROUPS, Command
from rereview_core.errors import BadInput
from rereview_core.text import listed

# By an option's placeholder in the help. For any other, such as a name, the last plainly wins.
_TEXTS = ("TEXT", "REASON")
_INPUTS = ("FILE", "CMD", "PATH", "TITLE", "TEXT", "F1", "F3", "HASH")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Given a width, argparse does not import shutil to ask the terminal for one.
        super().__init__(prog, max_help_position=28, width=96)


class _Store(argparse.Action):
    """An option given twice loses nothing in silence: texts are joined, or a notice tells."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault("given_options", set())
        before, kind = getattr(namespace, self.dest, None), str(self.metavar or self.dest).upper()
        if self.dest in given and values != before:
            if kind in _TEXTS and self.dest != "suggest":
                values = f"{before}\n\n{values}".strip()
            elif self.dest == "feedback_file":
                parser.error(f"{option} is given twice, and one would be lost. Give it once")
            elif kind.startswith(_INPUTS):
                vars(namespace).setdefault("overruled", []).append(option)
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse would exit 2, which here means that something signed was altered.
        raise BadInput("usage", f"{message}. See `{self.prog} --help`.")


def _parser(prog: str, description: str) -> argparse.ArgumentParser:
    parser = _Parser(prog, description=description, formatter_class=_Formatter, allow_abbrev=False)
    parser.register("action", None, _Store)
    return parser


def parser_for(command: Command) -> argparse.ArgumentParser:
    summary = command.summary
    parser = _parser(f"rereview {command.name}", f"{summary[0].upper()}{summary[1:]}.")
    module = import_module(f"rereview.commands.{command.module}")
    verb = command.name.split()[-1]
    getattr(module, f"declare_{verb}")(parser)
    parser.set_defaults(run=getattr(module, f"do_{verb}"))
    if command.name != "new":
        _make_id_optional(parser)
    common = parser.add_argument_group("for every command")
    common.add_argument("--json", action="store_true", help="print the result as JSON")
    common.add_argument(
        "--as", dest="actor", metavar="NAME", help="who acts (else REREVIEW_ACTOR, else git's user)"
    )
    common.add_argument("-C", dest="directory", metavar="DIR", help="run as if started in DIR")
    return parser


def _make_id_optional(parser: argparse.ArgumentParser) -> None:
    """A command that needs only an ID takes this branch's review when it is given none."""
    needed = [a for a in parser._actions if not a.option_strings and a.nargs != "*"]
    if len(needed) == 1 and needed[0].dest in ("id", "review") and needed[0].nargs is None:
        needed[0].nargs, needed[0].required = "?", False
        needed[0].help = f"{needed[0].help} (default: this branch's)"
        if parser.get_default("names_review") is None:
            parser.set_defaults(names_review=needed[0].dest)


def parse(words: Sequence[str]) -> argparse.Namespace:
    """Raises BadInput on wrong usage, and SystemExit once help or the version is printed."""
    leading, rest = split_leading_options(words)
    if rest and rest[0] == "help":
        rest = [*rest[1:], "--help"]
    if not rest or rest[0].startswith("-"):
        _overview("rereview", list(COMMANDS)).parse_args(rest)
        rest = ["open"]
    rest[0] = ALIASES.get(rest[0], rest[0])
    for length in (2, 1):
        if len(rest) >= length and (command := COMMANDS.get(" ".join(rest[:length]))):
            return _arguments(parser_for(command), [*leading, *rest[length:]])
    raise _unknown(rest)


def _arguments(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """argparse can't leave out a first word that options follow, so that takes a second try."""
    try:
        return parser.parse_args(words)
    except BadInput as error:
        if not parser.get_default("names_review") or "required" not in error.message:
            raise
        try:
            args = parser.parse_args(["ID", *words])
        except BadInput:
            raise error from None
    setattr(args, args.names_review, None)
    return args


def split_leading_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    at = 0
    while at < len(words):
        if words[at] in ("-C", "--as"):
            at += 2
        elif words[at] == "--json" or words[at].startswith(("--as=", "-C")):
            at += 1
        else:
            break
    return list(words[:at]), list(words[at:])


def _overview(prog: str, names: Sequence[str]) -> argparse.ArgumentParser:
    parser = _parser(prog, "Review work over several rounds, with nothing lost.")
    parser.usage = f"{prog} [-C DIR] [--as NAME] [--json] COMMAND ..."
    parser.add_argument("--version", action="version", version=f"rereview {rereview.__version__}")
    sections = [
        "\n".join([f"{title}:", *rows])
        for title, group in GROUPS.items()
        if (rows := [f"  {c.name:<17}{c.summary}" for c in group if c.name in names])
    ]
    parser.epilog = "\n\n".join([*sections, "`rereview COMMAND --help` has examples."])
    return parser


def _unknown(words: Sequence[str]) -> BadInput:
    family = [name for name in COMMANDS if name.startswith(f"{words[0]} ")]
    if family:
        if {"-h", "--help"} & set(words):
            _overview(f"rereview {words[0]}", family).parse_args(["--help"])
        choices = listed((name.split()[1] for name in family), "or")
        return BadInput("usage", f"`rereview {words[0]}` must be followed by {choices}.")
    from difflib import get_close_matches

    close = get_close_matches(words[0], sorted({name.split()[0] for name in COMMANDS}), 1)
    hint = f"Did you mean `{close[0]}`?" if close else "See `rereview --help`."
    return BadInput("usage", f"'{words[0]}' is not a command. {hint}")


def examples(*lines: str) -> str:
    """A parser's epilog."""
    return "\n".join(["examples:", *(f"  {line}" for line in lines)])
