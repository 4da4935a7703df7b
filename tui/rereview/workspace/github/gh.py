"""Running gh. Its arguments hold only parsed names; all other text goes in as JSON on stdin."""

import re
import shlex
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rereview.workspace.system.processes import run_shell
from rereview_core.canonical import Json
from rereview_core.errors import Unavailable
from rereview_core.github.address import Address
from rereview_core.github.replies import documents, field, objects_at, text_at, unreadable
from rereview_core.json_codec import format_json, parse_json
from rereview_core.text import decode_source

_SECONDS = 300
_MAX_REPLY_BYTES = 256 << 20
_LOGIN_NEEDED = 4
# Each of these could otherwise put colours, a pager or a prompt between us and the JSON.
_PLAIN = {
    "CLICOLOR_FORCE": "0",
    "DEBUG": "",
    "GH_DEBUG": "",
    "GH_FORCE_TTY": "",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "GH_PAGER": "",
    "GH_PROMPT_DISABLED": "1",
    "NO_COLOR": "1",
}


class Declined(Unavailable):
    """GitHub understood and said no, so nothing was done. `status` is 0 for GraphQL."""

    def __init__(self, status: int, reason: str, host: str) -> None:
        fix = f"Check the address, and your rights with `gh auth status --hostname {host}`."
        fix = "Fix that and try again." if status == 422 else fix
        super().__init__("github-refused", f"GitHub refused: {reason}. {fix}")
        self.status, self.reason = status, reason


class Gh:
    """gh, for one pull request."""

    def __init__(
        self, folder: Path, address: Address, cancel: threading.Event | None = None
    ) -> None:
        self.address = address
        self._folder, self._cancel = folder, cancel
        self._api = ("api", f"--hostname={address.project.host}")

    def get(self, path: str) -> Json:
        return _one(self._run([*self._api, path]))

    def listing(self, path: str) -> list[Json]:
        pages = self._run([*self._api, "--paginate", path])
        if not pages or not all(isinstance(page, list) for page in pages):
            raise unreadable(f"{path} is not a list")
        return [item for page in pages for item in objects_at(page)]

    def send(self, method: str, path: str, data: Json) -> Json:
        return _one(self._run([*self._api, f"--method={method}", "--input=-", path], data))

    def query(self, query: str, **more: str | None) -> Any:
        """The `pullRequest` of a GraphQL query that takes an owner, a name and a number."""
        (_, owner, name), number = self.address
        variables = {"owner": owner, "name": name, "number": number, **more}
        reply = self.send("POST", "graphql", {"query": query, "variables": variables})
        return field(reply, "data", "repository", "pullRequest")

    def view(self, fields: str) -> Json:
        project, number = self.address
        repository = f"--repo={project.host}/{project.slug}"
        return _one(self._run(["pr", "view", str(number), repository, f"--json={fields}"]))

    def _run(self, words: Sequence[str], data: Json | None = None) -> list[Any]:
        program = shutil.which("gh")
        if program is None:
            raise Unavailable(
                "no-gh",
                "gh, GitHub's command line, is not installed. Install it, then run "
                "`gh auth login`.",
            )
        outcome = run_shell(
            shlex.join([program, *words]),
            self._folder,
            _SECONDS,
            stdin=b"" if data is None else format_json(data).encode(),
            env=_PLAIN,
            split_errors=True,
            limit=_MAX_REPLY_BYTES,
            cancel=self._cancel,
        )
        if outcome.cut:
            raise unreadable(f"it is over {_MAX_REPLY_BYTES >> 20} MiB")
        output, errors = decode_source(outcome.output), decode_source(outcome.errors)
        if not outcome.passed:
            raise _failure(self.address.project.host, outcome.exit_code, errors, output)
        return documents(output)


def has_login(folder: Path, host: str) -> bool:
    """Whether gh's own settings name a user for the host. Nothing is sent to it."""
    program = shutil.which("gh")
    if program is None:
        return False
    asked = shlex.join([program, "config", "get", f"--host={host}", "user"])
    outcome = run_shell(asked, folder, _SECONDS, env=_PLAIN, split_errors=True)
    return outcome.passed and bool(outcome.output.strip())


def _one(replies: list[Any]) -> Json:
    if len(replies) != 1 or not isinstance(replies[0], dict):
        raise unreadable("it is not one object")
    return replies[0]


def _failure(host: str, exit_code: int | None, errors: str, output: str) -> Unavailable:
    said = " ".join(errors.replace("gh: ", "", 1).split())[:600].rstrip(".")
    status = int(found[1]) if (found := re.search(r"HTTP (\d{3})", errors)) else 0
    complaint = _complaint(output)
    # To a request with no login, GitHub may answer that its rate limit is spent.
    if exit_code == _LOGIN_NEEDED or status == 401 or "Authenticated requests get" in errors:
        return Unavailable(
            "github-login",
            f"gh has no valid login for {host}. Run `gh auth login --hostname {host}`.",
        )
    if status == 429 or re.search("(?i)rate.limit|too quickly", f"{errors} {complaint}"):
        return Unavailable(
            "github-rate-limit",
            f"GitHub's rate limit is reached ({said}). Wait, and try again; "
            "`gh api rate_limit` tells how long.",
        )
    # gh leaves the status out when the reply lists its errors, so that is read from the reply.
    if not status and complaint and not output.lstrip().startswith("["):
        status = 422 if re.search("Unprocessable|Validation Failed", output) else 0
    if 400 <= status < 500 or (not status and complaint):
        reason = said if complaint in said else f"{said}: {complaint[:600]}"
        return Declined(status, reason.rstrip("."), host)
    if exit_code is None:
        said = f"no answer in {_SECONDS} s"
    return Unavailable(
        "github-failed",
        f"gh failed on {host} ({said or f'exit {exit_code}'}). Check your network, and try again.",
    )


def _complaint(output: str) -> str:
    """The `errors` of the reply, which gh prints but does not always repeat."""
    try:
        errors = field(parse_json(output), "errors")
    except (ValueError, RecursionError):
        return ""
    items = errors if isinstance(errors, list) else []
    return " ".join(text_at(item) or text_at(item, "message") for item in items).strip()
