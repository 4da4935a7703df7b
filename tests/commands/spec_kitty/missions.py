"""Missions written as Spec Kitty writes them. Run as a program, it stands in for `move-task`."""

import argparse
import json
import os
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

MISSION = "uploads-01ABCDEF"
NAME = f"{MISSION}/WP01"
TWO_ISSUES = (
    "## Issue 1 (blocker): The delay has no cap\n\nSee `src/retry.py:2`.\n\n"
    "## Issue 2 (major): Client errors are retried\n\nMARK-ROUND-1\n"
)
ONE_ISSUE = "## Issue 1 (major): The token is logged\n\nMARK-ROUND-2\n"
_START = datetime(2026, 3, 2, 9, tzinfo=UTC)


def record(body, number=1, package="WP01"):
    return (
        f"---\naffected_files: []\ncycle_number: {number}\nmission_slug: {MISSION}\n"
        f"reviewed_at: '2026-03-02T09:00:00Z'\nreviewer_agent: reviewer-2\nwp_id: {package}\n"
        f"---\n\n{body}"
    )


def row(number, start, goal, package="WP01", **fields):
    at = (_START + timedelta(minutes=number)).isoformat()
    hop = {"wp_id": package, "from_lane": start, "to_lane": goal, "at": at, "force": False}
    return {
        "event_id": f"01ROW{number:021}",
        **hop,
        "actor": "worker-1",
        "review_ref": None,
        **fields,
    }


class Mission:
    """`shared` is the checkout that has the log and the records."""

    def __init__(self, root, shared=None, name=MISSION):
        self.name = name
        self.folder = Path(root, "kitty-specs", name)
        self.shared = Path(shared or root, "kitty-specs", name)
        self.log = self.shared / "status.events.jsonl"

    def add(self, package="WP01", body="Retry uploads.\n", front=""):
        head = f"---\nwork_package_id: {package}\ntitle: Retry uploads\n{front}---\n"
        write(self.folder / f"tasks/{package}-retry.md", head + body)
        return self.move("planned", package=package)

    def rows(self):
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [json.loads(line) for line in lines]

    def move(self, *lanes, package="WP01", **fields):
        """`fields` go on the last hop."""
        for lane in lanes:
            rows = self.rows()
            start = ["genesis", *(r["to_lane"] for r in rows if r["wp_id"] == package)][-1]
            rows.append(
                row(len(rows), start, lane, package, **(fields if lane == lanes[-1] else {}))
            )
            write(self.log, "".join(f"{json.dumps(r)}\n" for r in rows))
        return self

    def hand_in(self, package="WP01", **fields):
        return self.move("claimed", "in_progress", "for_review", package=package, **fields)

    def record_path(self, number, package="WP01"):
        return self.shared / f"tasks/{package}-retry/review-cycle-{number}.md"

    def keep(self, body, package="WP01"):
        """Write the next record, and return its pointer."""
        number = len(list(self.record_path(1, package).parent.glob("*.md"))) + 1
        write(self.record_path(number, package), record(body, number, package))
        return f"review-cycle://{self.name}/{package}-retry/review-cycle-{number}.md"

    def reject(self, body, package="WP01"):
        fields = {"review_ref": self.keep(body, package), "actor": "reviewer-2", "force": True}
        return self.move("in_review", "planned", package=package, **fields)

    def approve(self, package="WP01"):
        result = {"reviewer": "reviewer-2", "verdict": "approved", "reference": "Fine"}
        return self.move("in_review", "approved", package=package, review_result=result)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _move_task():
    """STAND_IN_FAULT makes the last hop go wrong: `refuse`, `die` after it, or `drop` its text."""
    parser = argparse.ArgumentParser()
    for option in ("mission", "to", "agent", "note", "review-feedback-file"):
        parser.add_argument(f"--{option}")
    args, _ = parser.parse_known_args()
    fault = os.environ.get("STAND_IN_FAULT") if args.to != "in_review" else None
    if fault == "refuse":
        print(json.dumps({"error": "The index is locked."}))
        sys.exit(1)
    mission, fields = Mission(".", name=args.mission), {"actor": args.agent, "reason": args.note}
    if args.review_feedback_file and fault != "drop":
        fields["review_ref"] = mission.keep(Path(args.review_feedback_file).read_text())
    mission.move(args.to, **fields)
    sys.exit(9 if fault == "die" else 0)


if __name__ == "__main__":
    _move_task()
