import pytest

from rereview_core.imports.paths import Paths

FILES = ["app.py", "src/app.py", "src/util.py", "src/x/conf.py", "lib/conf.py", "a/i.py", "b/i.py"]


@pytest.mark.parametrize(
    ("spelled", "found"),
    [
        ("./src/../app.py", "app.py"),
        ("src\\util.py", "src/util.py"),
        ("b/src/util.py", "src/util.py"),
        ("util.py", "src/util.py"),
        ("conf.py", "lib/conf.py"),
        ("i.py", None),
        ("/top/src/app.py", "app.py"),
        ("/top/src/other/app.py", None),
        ("/ci/build/src/app.py", "src/app.py"),
        ("C:\\ci\\src\\util.py", "src/util.py"),
        ("/env/site-packages/web/app.py", None),
        ("../app.py", None),
    ],
)
def test_resolves(spelled, found):
    assert Paths(FILES, changed={"lib/conf.py"}, roots=["/top/src"]).resolve(spelled) == found


def test_a_tool_run_in_a_subfolder_counts_from_there():
    assert Paths(FILES, current="src").resolve("app.py") == "src/app.py"
