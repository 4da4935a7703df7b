import pytest

from rereview.screens.app import RereviewApp
from rereview.workspace.config.preferences import config_path
from rereview.workspace.trust.keys import state_home
from rereview_core.errors import BadInput
from tests.reviewing import first_version
from tests.screens.desk.test_desk import desk


def configure(text, encoding="utf-8"):
    config_path().parent.mkdir(parents=True, exist_ok=True)
    config_path().write_bytes(text.encode(encoding))


async def test_keys_are_rebound_in_the_footer_and_in_effect(repo):
    first_version(repo)
    configure(
        'Theme = "Light"\r\n[keys]\r\ndesk.approve = "Ctrl+A"\r\n"diff.search" = ["f", "+"]',
        "utf-16",
    )
    async with desk(repo) as ui:
        assert not ui.app.current_theme.dark and "ctrl+a approve" in ui.lines[-1]
        await ui.keys("A")
        assert "Approve v1" not in ui.text
        await ui.keys("ctrl+a")
        assert "Approve v1" in ui.text


async def test_the_layout_is_remembered_until_the_config_says_otherwise(repo):
    first_version(repo).find("A finding, or the pane would not show")
    configure("[layout]\nfindings_percent = 40\n")
    async with desk(repo) as ui:
        await ui.keys("s", "b", "less_than_sign", "ctrl+t")
    async with desk(repo) as ui:
        layout = ui.app.preferences.layout
        assert (layout.split, layout.findings_percent, ui.app.theme) == (True, 45, "light")
        assert "Brief r1" not in ui.text
    configure("[layout]\nfindings_percent = 25\n")
    async with desk(repo) as ui:
        assert ui.screen.desk.findings.outer_size.width == 40 and ui.app.preferences.layout.split


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('\n\ntheme = "neon"', "line 3: 'theme' names no theme"),
        ('theme = "dark"\nwrap = true', "line 2: 'wrap' is not a setting"),
        ('[layout]\nsplit = "yes"', "line 2: 'split' must be true or false"),
        ('[keys]\n\ndesk.aprove = "Z"', "line 3: 'aprove' is not an action"),
        ('[keys]\ndesk.approve = "j"', "line 2: 'approve' takes 'j' from diff.line_down"),
        ('[keys]\nautofix.apply = "j"', "line 2: 'apply' takes 'j' from diff.line_down"),
        ('[keys]\ndiff.expand = "r"', "line 2: 'expand' takes 'r' from autofix.run"),
        ('[keys]\ndesk.approve = "hyper"', "line 2: 'approve' has 'hyper', which is not a key"),
        ('theme = "dark"\n[keys\n', "line 2: "),
    ],
)
def test_a_mistake_names_the_file_and_the_line(text, said):
    configure(text)
    with pytest.raises(BadInput) as caught:
        RereviewApp(None, state_home())
    assert caught.value.message.startswith(f"{config_path()}, {said}")
