import re
import tomllib

import pytest

from rereview.screens.app import RereviewApp
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview.workspace.trust.keys import state_home
from scripts.references import PAGES
from tests.guide import Guide, blocks
from tests.screens.base.test_preferences import configure
from tests.support import PROJECT, Repo

DOCS = sorted((PROJECT / "docs").glob("*.md"))
README = PROJECT / "README.md"


def test_the_guide_runs_as_it_is_written(tmp_path):
    with Guide(tmp_path) as guide:
        guide.play()
    assert guide.worker_exits == [3, 3, 0] and not re.search(r"(?m)^\W*⚠", guide.printed)
    assert "F1 test-changed" in guide.printed and "F1 proven" in guide.printed
    assert Repo(guide.folder).git("log", "-1", "--format=%s") == "Add backoff"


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
    for page in (README, PROJECT / "CONTRIBUTING.md", *DOCS):
        for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (heading and heading not in headings(target)):
                broken.append(f"{page.name}: {file}#{heading}")
    assert broken == []
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in README.read_text()] == []
