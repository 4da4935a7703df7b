"""Accepting a worker's proofs by pattern, such as `pytest {}`."""

import re
import shlex

from rereview_core.errors import BadInput

# What a shell makes exactly one word of, with nothing expanded.
_WORD = r"""((?:[\w./:,=%@+-]|'[^'\n\r]*'|"[^"$`\\\n\r]*")+)"""
# An option, a file of options, a toolchain, or a variable for `make` or `env`.
_NO_ARGUMENT = r"[-@+\s]|\w+\s*[:+?!]*=|$"
_AS_SHELL_TEXT = r"(\beval|sh\s+(-\w+\s+)*-\w*c|(^|[;&|(\n]))\s*$|[\\$<>]\s*$|`"


def check_pattern(pattern: str) -> None:
    *befores, _ = pattern.split("{}")
    if not befores:
        raise _bad(pattern, "has no {} for the argument")
    for count in range(len(befores)):
        before = "x".join(befores[: count + 1])
        try:
            shlex.split(before)
        except ValueError:
            raise _bad(pattern, "has {} inside quotes") from None
        if re.search(_AS_SHELL_TEXT, before):
            raise _bad(pattern, "would let the shell run or open what stands for {}")


def matches(pattern: str, command: str) -> bool:
    check_pattern(pattern)
    form = _WORD.join(map(re.escape, pattern.strip().split("{}")))
    found = re.fullmatch(form, command.strip(" "))
    arguments = [shlex.split(word)[0] for word in found.groups()] if found else []
    return bool(found) and not any(re.match(_NO_ARGUMENT, one) for one in arguments)


def pattern_for(command: str) -> str | None:
    """A pattern that would accept this command and others like it, if it is a simple one."""
    found = re.fullmatch(rf"([\w./ =-]+) {_WORD}", command)
    if not found or not re.search(r"/|::", found[2]) or re.search(_AS_SHELL_TEXT, found[1]):
        return None
    return f"{found[1]} {{}}" if matches(f"{found[1]} {{}}", command) else None


def _bad(pattern: str, fault: str) -> BadInput:
    return BadInput(
        "bad-pattern",
        f"The proof pattern `{pattern}` {fault}. Write it like `pytest {{}}`, where {{}} is one "
        "argument of a program.",
    )
