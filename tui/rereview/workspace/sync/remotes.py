"""Talking to a git remote: naming it, fetching one ref and pushing one commit."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rereview.workspace.git.command import Git, git_failure
from rereview_core.canonical import sha256_hex
from rereview_core.errors import BadInput, NotFound, Unavailable
from rereview_core.text import decode_source, encode_source, listed

LOG_REF = "refs/rereview/log"
COPIES = "refs/rereview/remotes"

# Some settings would make a fetch or a push touch far more than our one ref.
_SETTINGS = ("-c", "protocol.ext.allow=never")
_FETCH = (
    *("fetch", "--quiet", "--no-tags", "--no-prune", "--no-filter", "--refmap="),
    *("--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"),
    "--no-write-commit-graph",
)
_PUSH = ("push", "--porcelain", "--no-follow-tags", "--no-recurse-submodules")
_LOST_RACE = re.compile(
    r"\[rejected\]|cannot lock ref|failed to (update ref|lock)|incorrect old value"
    r"|reference already exists"
)


class Remote(NamedTuple):
    # A configured name, a URL or a path: what git is given.
    address: str
    # Stands for its URL, so that a name that is pointed elsewhere starts afresh.
    key: str

    @property
    def label(self) -> str:
        return _without_secrets(self.address)

    @property
    def copy(self) -> str:
        """The local ref that keeps the remote's log."""
        return f"{COPIES}/{self.key}"


def remote_settings(git: Git, key: str) -> dict[str, str]:
    """Each remote's first value of `key`, as it is written: `url.insteadOf` has not applied."""
    rows = (git.answer("config", "-z", "--get-regexp", rf"^remote\..*\.{key}$") or "").split("\0")
    pairs = (row.partition("\n") for row in reversed(rows) if row)
    return {name.removeprefix("remote.").removesuffix(f".{key}"): value for name, _, value in pairs}


def find_remote(git: Git, given: str | None) -> Remote:
    """The remote that the user named; else `origin`; else the only one."""
    urls = remote_settings(git, "url")
    if given is None:
        if "origin" not in urls and len(urls) != 1:
            has = f"Name one of {listed(sorted(urls), 'or')}" if urls else "Give a URL, or add one"
            raise NotFound("no-remote", f"This clone has no remote called origin. {has}.")
        given = "origin" if "origin" in urls else next(iter(urls))
    if not given.strip() or given.startswith("-") or re.search(r"[\x00-\x1f]", given):
        raise BadInput("bad-remote", f"'{given}' cannot name a remote. Give a name, URL or path.")
    if given not in urls and Path(given).exists():
        given = str(Path(given).resolve())
    elif given not in urls and ":" not in given:
        has = f"It has {listed(sorted(urls))}" if urls else "Add one with `git remote add`"
        raise NotFound("no-remote", f"'{given}' is neither a remote here nor a folder. {has}.")
    url = _without_secrets(urls.get(given, given))
    return Remote(given, sha256_hex(encode_source(url))[:16])


def fetch(
    git: Git, remote: Remote, source: str, target: str, meanwhile: Callable[[], None] | None = None
) -> bool:
    """Make the local ref `target` a copy of the remote's `source`. False if it has none."""
    asked = (*_SETTINGS, *_FETCH, "--", remote.address, f"+{source}:{target}")
    with git.start(*asked, env=_environment()) as process:
        if meanwhile:
            meanwhile()
        _, said = process.communicate()
    if process.returncode and b"couldn't find remote ref" not in said:
        raise _failure(remote, "fetch from", said)
    return not process.returncode


def push_log(git: Git, remote: Remote, commit: str) -> str:
    """Advance the remote's log. Returns "", or git's words if someone else got there first."""
    asked = (*_SETTINGS, *_PUSH, "--", remote.address, f"{commit}:{LOG_REF}")
    result = git.attempt(*asked, env=_environment())
    if not result.returncode:
        return ""
    status = b" ".join(re.findall(rb"(?m)^!\t[^\t]*\t(.*)", result.stdout))
    if _LOST_RACE.search(decode_source(status + result.stderr)):
        return _gist(result.stderr + status)
    raise _failure(remote, "push to", result.stderr + status)


def _environment() -> dict[str, str]:
    return {} if sys.stdin and sys.stdin.isatty() else {"GIT_TERMINAL_PROMPT": "0"}


def _failure(remote: Remote, verb: str, said: bytes) -> Unavailable:
    if (local := git_failure((), said)).code == "disk-full":
        return local
    fix = "Check the address, your network and your rights there"
    if b"shallow update not allowed" in said:
        fix = "This clone is shallow: run `git fetch --unshallow`"
    elif b"refs/rereview/" in said and re.search(rb"bad object|\.lock", said):
        fix = "Run `rereview doctor --repair`"
    return Unavailable(
        "remote-failed", f"Cannot {verb} {remote.label} ({_gist(said)}). {fix}, and try again."
    )


def _gist(said: bytes) -> str:
    lines = [line for line in decode_source(said).split("\n") if not line.startswith("hint:")]
    return _without_secrets(" ".join(" ".join(lines).split()))[:600].rstrip(".")


def _without_secrets(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)
