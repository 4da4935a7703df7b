"""A one-package mission, made and worked on by the real Spec Kitty."""

import json
import os
import re
import subprocess
from pathlib import Path

from tests.support import Repo

REQUIREMENT = "spec-kitty-cli==4.0.0rc7"
OFFLINE = {
    "CI": "1",
    "COLUMNS": "1000",
    "SPEC_KITTY_NO_UPGRADE_CHECK": "1",
    "SPEC_KITTY_NO_NAG": "1",
    "SPEC_KITTY_UPGRADE_DISABLED": "1",
    "SPEC_KITTY_ORIGIN_CHECK": "off",
    "SPEC_KITTY_NON_INTERACTIVE": "1",
}
_DOCUMENTS = {
    "spec.md": "# Spec\n\n## Functional Requirements\n\n| ID | Title | Requirement | Status |\n"
    "|--|--|--|--|\n| FR-001 | Retry | A failed upload is tried again. | Open |\n",
    "plan.md": "# Plan\n\n## Technical Context\n\n**Language/Version**: Python 3.12\n"
    "**Primary Dependencies**: none\n",
    "tasks.md": "# Tasks\n\n## WP01 - Retry\n\n**Dependencies**: None\n\n- [ ] T001 Retry\n",
    "tasks/WP01-retry.md": "---\nwork_package_id: WP01\ntitle: Retry uploads\ndependencies: []\n"
    "requirement_refs: [FR-001]\nsubtasks: [T001]\nexecution_mode: code_change\n"
    "owned_files: [src/retry.py]\ncreate_intent: [src/retry.py]\nauthoritative_surface: src/\n"
    "---\nRetry uploads with capped back-off.\n",
}
_ANALYSIS = (
    "---\nschema: analysis-findings/v1\nfindings: []\n"
    "counts: {critical: 0, high: 0, medium: 0, low: 0, info: 0}\n---\nNothing found.\n"
)


class RealMission:
    def __init__(self, folder, peer_bin, topology):
        self.executable = Path(peer_bin) / "spec-kitty"
        self.repo = repo = Repo.init(folder)
        self.run("init", ".", "--ai", "claude", "--non-interactive")
        repo.commit(message="Start")
        repo.git("checkout", "-qb", "work")
        self.run("agent", "mission", "create", "uploads", "--topology", topology, "--json")
        (self.slug,) = os.listdir(repo.path / "kitty-specs")
        self.name = f"{self.slug}/WP01"
        repo.commit({f"kitty-specs/{self.slug}/{path}": text for path, text in _DOCUMENTS.items()})
        self.agent("mission", "finalize-tasks", "--json")
        analysis = repo.path.with_name(f"{repo.path.name}-analysis.md")
        analysis.write_text(_ANALYSIS)
        self.agent("mission", "record-analysis", "--input-file", analysis, "--json")
        lane = repo.path / ".worktrees" / f"{self.slug}-lane-a"
        self.checkout = Repo(lane) if topology == "coord" else repo

    def run(self, *args):
        result = subprocess.run(
            [self.executable, *map(str, args)],
            cwd=self.repo.path,
            env={**os.environ, **OFFLINE},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def agent(self, *args):
        return self.run("agent", *args, "--mission", self.slug)

    def implement(self):
        """The prompt that Spec Kitty itself gives its worker."""
        said = self.agent("action", "implement", "WP01", "--agent", "worker-1")
        return Path(re.findall(r"cat (/\S+\.md)", said)[-1]).read_text()

    def hand_in(self, code, subtasks_open=True):
        self.checkout.write({"src/retry.py": code})
        self.checkout.git("add", "src")
        self.checkout.git("commit", "-qm", "feat(WP01): retry")
        if subtasks_open:
            self.agent("tasks", "mark-status", "T001", "--status", "done")
        self.agent("tasks", "move-task", "WP01", "--to", "for_review", "--agent", "worker-1")

    def lane(self):
        """As Spec Kitty last worked it out. Asking it would take seconds."""
        coord = self.repo.path / ".worktrees" / f"{self.slug}-coord"
        folder = (coord if coord.exists() else self.repo.path) / "kitty-specs" / self.slug
        return json.loads((folder / "status.json").read_text())["work_packages"]["WP01"]["lane"]
