"""Setting up coding agents, and the answer to their hook, as JSON."""

from collections.abc import Sequence

from rereview.actions.agents.setup_files import SetupChange
from rereview_core.agents.activity import Activity
from rereview_core.agents.products import Product
from rereview_core.agents.setup import HOOK_EVENT
from rereview_core.canonical import Json
from rereview_core.handoff.warnings import FallThrough


def setup_json(changes: Sequence[SetupChange], *, written: bool) -> Json:
    rows = [{"path": change.path, "diff": "\n".join(change.diff)} for change in changes]
    return {"changes": rows, "written": written}


def agents_json(agents: Sequence[Product], steps: Sequence[str]) -> Json:
    return {"agents": [agent.name for agent in agents], "next_steps": list(steps)}


def hook_json(context: str, alarms: Sequence[FallThrough | str]) -> Json:
    data: Json = {"hookSpecificOutput": {"hookEventName": HOOK_EVENT, "additionalContext": context}}
    if alarms:
        data["systemMessage"] = "\n".join(map(str, alarms))
    return data


def stop_json(reason: str) -> Json:
    return {"decision": "block", "reason": reason}


def activity_json(activity: Activity | None) -> Json | None:
    keys = ("state", "who", "line", "since", "trouble", "exit_code", "output")
    return activity and {key: getattr(activity, key) for key in keys}
