"""`completion`: a script for the user's shell, which asks this command for the candidates."""

from argparse import REMAINDER, SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence

from rereview.commands.base.parsing import examples, parser_for, split_leading_options
from rereview.commands.base.reply import Reply
from rereview.commands.table import COMMANDS
from rereview_core.errors import BadInput, RereviewError
from rereview_core.lanes import LANES
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.transitions import TRANSITIONS

_SCRIPTS = {
    "bash": """\
_rereview() {
    local word
    COMPREPLY=()
    while IFS= read -r word; do COMPREPLY+=("$word"); done \\
        < <(rereview completion --words "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _rereview rereview
""",
    "zsh": """\
_rereview() {
    local -a found
    found=(${(f)"$(rereview completion --words "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    if (( $#found )); then compadd -a found; else _files; fi
}
compdef _rereview rereview
""",
    "fish": """\
function __rereview
    set -l typed (commandline -ct)
    rereview completion --words (commandline -opc)[2..] "$typed" 2>/dev/null
end
complete -c rereview -a '(__rereview)'
""",
}
# By the name of the argument.
_WORDS: dict[str, Iterable[str]] = {
    "transition": TRANSITIONS,
    "severity": SEVERITIES,
    "lane": LANES,
    "to": ("planned", "in_progress"),
}


def declare_completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", nargs="?", choices=list(_SCRIPTS), help="your shell")
    parser.add_argument("--words", nargs=REMAINDER, help=SUPPRESS)
    parser.epilog = examples(
        'eval "$(rereview completion bash)"      # in ~/.bashrc; likewise zsh, after compinit',
        "rereview completion fish > ~/.config/fish/completions/rereview.fish",
    )


def do_completion(args: Namespace) -> Reply:
    if args.words is not None:
        *before, typed = args.words or [""]
        found = [word for word in _candidates(before, typed) if word.startswith(typed)]
        return Reply({"candidates": found}, "\n".join(found))
    if args.shell is None:
        raise BadInput("usage", "Name your shell: bash, zsh or fish.")
    return Reply({"script": _SCRIPTS[args.shell]}, _SCRIPTS[args.shell])


def _candidates(before: Sequence[str], typed: str) -> Iterable[str]:
    words = split_leading_options(before)[1]
    name = next((n for n in (" ".join(words[:2]), " ".join(words[:1])) if n in COMMANDS), None)
    if name is None:
        longer = (parts for n in COMMANDS if len(parts := n.split()) > len(words))
        return dict.fromkeys(parts[len(words)] for parts in longer if parts[: len(words)] == words)
    actions = [a for a in parser_for(COMMANDS[name])._actions if a.help != SUPPRESS]
    if typed.startswith("-"):
        return [flag for action in actions for flag in action.option_strings]
    action, given = _argument_at(actions, words[len(name.split()) :])
    if action is None:
        return []
    return action.choices or _WORDS.get(action.dest) or _from_store(action.dest, given)


def _argument_at(
    actions: Sequence[Action], words: Sequence[str]
) -> tuple[Action | None, list[str]]:
    """The argument that the next word would fill, and the positional words so far."""
    takes_value = {flag: a for a in actions for flag in a.option_strings if a.nargs != 0}
    given, pending = [], None
    for word in words:
        if pending is None and not word.startswith("-"):
            given.append(word)
        pending = None if pending else takes_value.get(word)
    positional = [action for action in actions if not action.option_strings]
    return pending or next(iter(positional[len(given) :]), None), given


def _from_store(argument: str, given: Sequence[str]) -> Iterable[str]:
    from rereview.actions.log.ledger import load, review_names
    from rereview.workspace.context import Workspace

    try:
        if argument == "id":
            return review_names(Workspace.open())
        if given and argument in ("finding", "findings", "by"):
            return [f.label for f in load(Workspace.open(), given[0]).findings.values()]
        if given and argument in ("version", "versions"):
            return [v.label for v in load(Workspace.open(), given[0]).versions.values()]
    except RereviewError:
        return []  # The command itself will say what is wrong, once it is run.
    return []
