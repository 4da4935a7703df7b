"""Running Spec Kitty's own command line, the only thing that may write its files."""

import os
import shlex
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from rereview.workspace.system.processes import Outcome, run_shell
from rereview_core.errors import Unavailable
from rereview_core.json_codec import parse_json
from rereview_core.spec_kitty.writeback import Hop
from rereview_core.text import decode_source, encode_source

_PATIENCE_SECONDS = 180
_MAX_SAID = 1_500
_UNATTENDED = {
    "SPEC_KITTY_NO_UPGRADE_CHECK": "1",
    "SPEC_KITTY_NO_NAG": "1",
    "SPEC_KITTY_UPGRADE_DISABLED": "1",
    "SPEC_KITTY_NON_INTERACTIVE": "1",
}


def find_program() -> str:
    name = os.environ.get("REREVIEW_SPEC_KITTY") or "spec-kitty"
    found = shutil.which(name)
    if found is None:
        raise Unavailable(
            "no-spec-kitty",
            f"There is no program '{name}'. Put spec-kitty on the PATH, or name it in "
            "REREVIEW_SPEC_KITTY.",
        )
    return os.path.abspath(found)


def move_task(program: str, root: Path, mission: str, package: str, hop: Hop) -> None:
    """Raises Unavailable with Spec Kitty's own words if it refuses."""
    words = [program, "agent", "tasks", "move-task", package, "--json"]
    with TemporaryDirectory(prefix="rereview-") as folder:
        feedback = Path(folder, "feedback.md")
        feedback.write_bytes(encode_source(hop.feedback))
        options = {
            "--mission": mission,
            "--to": hop.to_lane,
            "--agent": hop.agent,
            "--note": hop.note,
            "--reviewer": hop.reviewer,
            "--approval-ref": hop.approval,
            "--review-feedback-file": str(feedback) if hop.feedback else "",
        }
        words += [word for option in options.items() if option[1] for word in option]
        line = shlex.join([*words, "--force"] if hop.force else words)
        outcome = run_shell(line, root, _PATIENCE_SECONDS, env=_UNATTENDED, split_errors=True)
    if outcome.exit_code is None:
        raise Unavailable("writeback-failed", f"spec-kitty took over {_PATIENCE_SECONDS} s.")
    if not outcome.passed:
        refusal = f"spec-kitty refused the move to {hop.to_lane}: {_said(outcome)}"
        raise Unavailable("writeback-failed", refusal)


def _said(outcome: Outcome) -> str:
    output = decode_source(outcome.output)
    try:
        said = str(parse_json(output[output.index("{") :])["error"])
    except (ValueError, KeyError, TypeError):
        said = f"{output} {decode_source(outcome.errors)}"[-_MAX_SAID:]
    return " ".join(said.split())[:_MAX_SAID] or f"it exited {outcome.exit_code}."
