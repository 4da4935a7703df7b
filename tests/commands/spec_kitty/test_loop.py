import json
import shlex

import pytest

from tests.commands.spec_kitty.missions import NAME

pytestmark = pytest.mark.usefixtures("stand_in")

REPLY = {"verdict": "request_changes", "findings": [{"title": "MARK-1"}]}
LOOP = ("loop", NAME, "--reviewer", f"echo {shlex.quote(json.dumps(REPLY))}")


def test_the_loop_reviews_a_work_package_and_writes_its_verdict_back(repo, mission):
    assert "through Spec Kitty" in repo.run(*LOOP, "--fix", "true", code=1).stderr
    result = repo.json(*LOOP, code=3)
    assert (result["reason"], result["warnings"]) == ("no-fix-command", [])
    assert mission.rows()[-1]["to_lane"] == "planned"
    assert "MARK-1" in mission.record_path(1).read_text()
