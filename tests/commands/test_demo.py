import json

from rereview.scenarios.script import all_scenarios
from tests.support import rereview


def files_under(*folders):
    return {p: p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}


def test_the_list_names_every_scenario_once(tmp_path):
    listed = json.loads(rereview("demo", "--list", "--json", cwd=tmp_path).stdout)["scenarios"]
    names = [row["name"] for row in listed]
    assert names == [scenario.name for scenario in all_scenarios()]
    assert len(set(names)) == len(names) >= 9
    assert "Did you mean regression?" in rereview("demo", "regresion", cwd=tmp_path, code=1).stderr


def test_a_demo_neither_reads_nor_touches_anything_of_the_users(repo, tmp_path, isolated_user):
    asked = ("demo", "not-delivered", "--print")
    plain = rereview(*asked, cwd=tmp_path).stdout
    assert "⚠ upload-retry: worker-1 submitted v2 without being handed round 1" in plain

    (isolated_user / ".gitconfig").write_text("[commit]\ngpgsign = true\n[core\nbroken")
    (scratch := tmp_path / "tmp").mkdir()
    settings = {
        "TMPDIR": str(scratch),
        "REREVIEW_HOME": str(tmp_path / "state"),
        "REREVIEW_STORE": str(tmp_path / "store"),
        "REREVIEW_ACTOR": "someone",
        "GIT_DIR": str(repo.path / ".git"),
        "GIT_AUTHOR_NAME": "someone",
        "GIT_DEFAULT_HASH": "sha256",
        "XDG_STATE_HOME": str(tmp_path / "xdg"),
    }
    before = files_under(tmp_path, isolated_user)
    assert repo.run(*asked, env=settings).stdout == plain
    assert files_under(tmp_path, isolated_user) == before and not list(scratch.iterdir())
