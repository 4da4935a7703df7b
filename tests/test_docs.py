import os
import re
import subprocess
import tomllib

import pytest

from rereview.screens.app import RereviewApp
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.trust.keys import state_home
from scripts.references import PAGES
from tests.screens.base.test_preferences import configure
from tests.support import EXECUTABLE, PROJECT

DOCS = sorted((PROJECT / "docs").glob("*.md"))
README = PROJECT / "README.md"
# Does as it is told, at the second asking.
AGENT = """#!/bin/sh
if grep -q 'The delay has no cap'; then delay='min(2**n, 30)'; else delay='2**n'; fi
printf 'def backoff(n):\\n    return %s\\n' "$delay" > retry.py
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def walk_through(repo, bin_folder, scratch):
    """Run the README's review with the `rereview` in `bin_folder`."""
    (scratch / "agent").write_text(AGENT)
    (scratch / "agent").chmod(0o755)
    path = os.pathsep.join([str(scratch), str(bin_folder), os.environ["PATH"]])
    script = "".join(block for block in blocks(README, "sh") if "./run" not in block)
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=repo.path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "⚠" not in done.stderr, done.stderr
    assert repo.git("log", "-1", "--format=%s") == "Add backoff"


def test_the_readmes_shell_examples_run(repo, tmp_path):
    walk_through(repo, os.path.dirname(EXECUTABLE), tmp_path)


@pytest.mark.parametrize("name", PAGES)
def test_the_references_are_those_of_the_code(name):
    written = (PROJECT / "docs" / name).read_text(encoding="utf-8")
    assert written == PAGES[name](), "run `python -m scripts.references`"


def test_the_example_configs_are_accepted(repo):
    team, app = blocks(PROJECT / "docs/configuration.md", "toml")
    base = repo.commit({".rereview/config.toml": team})
    settings = read_settings(Workspace.open(repo.path).repository, base)
    assert settings.setup == tomllib.loads(team)["setup"]
    configure(app)
    assert RereviewApp(None, state_home()).rebound["diff.search"] == "slash,ctrl+f"


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    def headings(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    broken = []
    for page in (README, *DOCS):
        for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (heading and heading not in headings(target)):
                broken.append(f"{page.name}: {file}#{heading}")
    assert broken == []
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in README.read_text()] == []
