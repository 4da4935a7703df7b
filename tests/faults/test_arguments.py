"""No id, ref or path leaves the repository, follows a link out of it, or becomes a git option.

The arguments come from the commands' own parsers, so a new one is tried without being listed.
"""

import json
import os
import shutil
from random import Random

import pytest

from rereview.commands.base.parsing import parser_for
from rereview.commands.table import COMMANDS
from rereview.mcp.reviewer import REVIEWER_TOOLS
from rereview.mcp.worker import WORKER_TOOLS
from tests.faults.effort import SEED, effort
from tests.faults.world import CODE, NAME, World

SECRET = "text from outside the repository"
# The user names these files and folders, which may well be elsewhere.
ANYWHERE = ("FILE", "DIR", "FOLDER")
POINTING = ("ID", "REF", "PATH", "REMOTE", "HASH")
ASSESSOR = ("--assessor", "reviewer")
# What a command needs besides its required arguments, to get as far as using each of them.
EXTRA = {
    "assess": (*ASSESSOR, "--note", "Seen."),
    "confirm": ASSESSOR,
    "loop": ("--reviewer", "true", "--fix", "true", "--max-passes", "1"),
    "autofix run": ("--fix", "echo fixed >>app.py", "--gate", "true"),
    "agent install": ("--hook", "--yes"),
    "agent send": ("--agent", "cat"),
    "demo": ("--print",),
    "submit": ("--wait", "--timeout", "0"),
    "wait": ("--timeout", "0"),
}
SOUND = {"ID": NAME, "F1": "F1", "vN": "v1", "TRANSITION": "still-open", "LANE": "blocked"}


def hostile(outside):
    return [
        f"--output={outside}/written",
        f"--upload-pack=touch {outside}/written",
        "../outside/secret.txt:1",
        f"{outside}/secret.txt:1",
        "link/secret.txt:1",
        "../../../outside",
        "review-cycle://../../outside/review-cycle-1.md",
        f"$(touch {outside}/written)",
        "HEAD:../outside/secret.txt",
        ":(top,glob)../*:1",
        "loop/x:1",
        "main\n--output=written",
        "\udcff\x1b]0;title\x07",
        "9" * 5_000,
        "",
    ]


def takes_value(action):
    # A command is the user's own shell line, and may do anything.
    return (
        action.nargs != 0
        and action.metavar not in ("CMD", "COMMAND")
        and action.dest != "directory"
    )


def sound_value(action):
    kind = str(action.metavar)
    known = (value for start, value in SOUND.items() if kind.startswith(start))
    return next(known, "../brief.md" if "FILE" in kind else "sound")


def words_with(name, actions, target, value):
    """A sound call of the command, but for one argument."""
    options = [
        f"{a.option_strings[-1]}={sound_value(a)}"
        for a in actions
        if a.required and a.option_strings and a is not target
    ]
    extra = list(EXTRA.get(name, ()))
    # An option that is given twice is refused before its value is looked at.
    for at in [extra.index(flag) for flag in target.option_strings if flag in extra]:
        del extra[at : at + 2]
    options = [word for word in options if word.partition("=")[0] not in extra] + extra
    places = [action for action in actions if not action.option_strings]
    if target.option_strings:
        options.append(f"{max(target.option_strings, key=len)}={value}")
    last = places.index(target) if target in places else -1
    given = [
        value if action is target else sound_value(action)
        for at, action in enumerate(places)
        if at <= last or action.nargs is None
    ]
    return [*name.split(), *options, *(["--", *given] if given else [])]


@pytest.fixture
def outside(tmp_path, monkeypatch):
    (folder := tmp_path / "outside").mkdir()
    (folder / "secret.txt").write_text(f"{SECRET}\n")
    # Whatever a value may be taken for, it reaches no network.
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    (stubs := tmp_path / "bin").mkdir()
    (stubs / "gh").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", f"{stubs}{os.pathsep}{os.environ['PATH']}")
    return folder


def untouched(outside):
    found = {path.name: path.is_file() and path.read_bytes() for path in outside.rglob("*")}
    return found == {"secret.txt": f"{SECRET}\n".encode()}


def leaked(world, *texts):
    stored = b"".join(path.read_bytes() for path in world.store.parent.glob("store.sqlite*"))
    return SECRET.encode() in stored or any(SECRET in text for text in texts)


def options_given_to_git(trace):
    for row in map(json.loads, trace.read_text(errors="replace").splitlines()):
        words = row["argv"] if row["event"] == "start" else []
        ends = [words.index(end) for end in ("--", "--end-of-options") if end in words]
        yield from words[: min(ends, default=None)]


def test_every_argument_of_every_command(world, outside, tmp_path):
    (world.path / "link").symlink_to(outside)
    (world.path / "loop").symlink_to("loop")
    world.commit({"app.py": f"{CODE}more\n"})
    world.fork("submit", NAME)
    random, values, tried, faults = Random(SEED), hostile(outside), 0, []
    trace, copy = tmp_path / "trace", World(world.server, tmp_path / "copy")
    for name, command in COMMANDS.items():
        actions = parser_for(command)._actions
        for action in filter(takes_value, actions):
            kind = str(action.metavar)
            if any(word in kind for word in POINTING):
                quick = [values[0], random.choice(values[1:])]
            else:
                quick = random.sample(values, random.random() < 0.3)
            for value in effort(quick, values):
                if not copy.path.exists():
                    shutil.copytree(world.path, copy.path, symlinks=True)
                is_anywhere = any(word in kind for word in ANYWHERE)
                if is_anywhere and ("outside" in value or "link" in value):
                    continue
                # A wait of that many seconds is just what was asked for.
                if name in ("submit", "wait") and action.dest == "timeout" and value.isdigit():
                    continue
                trace.write_text("")
                words = words_with(name, actions, action, value)
                try:
                    run = copy.fork(*words, code=None, env={"GIT_TRACE2_EVENT": str(trace)})
                    assert run.code in (0, 1, 3) and "\x1b" not in run.stdout + run.stderr, run
                    assert "is given twice" not in run.stderr, run
                    assert untouched(outside) and not leaked(copy, run.stdout, run.stderr)
                    assert not (value[:2] == "--" and value in options_given_to_git(trace))
                    if run.code != 1:
                        shutil.rmtree(copy.path)
                except AssertionError as error:
                    faults.append(f"{words!r:.200}: {ascii(str(error))[-400:]}")
                tried += 1
    print(f"\n{tried} calls")
    assert not faults, "\n".join(faults)


# What a tool needs to get as far as using each argument.
TOOL_NEEDS = {
    "wait": {"timeout": 0},
    "reply": {"text": "Why?"},
    "raise_finding": {"title": "No log"},
    "assess": {"finding": "F1", "transition": "still-open", "note": "Seen."},
}


def forms_of(schema, value):
    """The value wherever the argument's shape has room for a text."""
    if schema["type"] == "object":
        inner = schema["additionalProperties"]
        return [{value: forms_of(inner, "app.py:1")[0]}, {"F1": forms_of(inner, value)[0]}]
    return [[value]] if schema["type"] == "array" else [value]


def test_every_argument_of_every_mcp_tool(world, outside, tmp_path):
    (world.path / "link").symlink_to(outside)
    random, tried = Random(SEED), 0
    # JSON cannot carry bytes that are not text, but it can carry NUL.
    values = [value.replace("\udcff", "\0") for value in hostile(outside)]
    trace, copy = tmp_path / "trace", World(world.server, tmp_path / "copy")
    for name, tool in (WORKER_TOOLS | REVIEWER_TOOLS).items():
        for key, schema in tool.model_json_schema()["properties"].items():
            if schema["type"] in ("boolean", "number"):
                continue
            for value in effort(random.sample(values, 1), values):
                for form in forms_of(schema, value):
                    shutil.copytree(world.path, copy.path, symlinks=True)
                    trace.write_text("")
                    arguments = json.dumps(TOOL_NEEDS.get(name, {}) | {key: form})
                    words = ("mcp", name, arguments, "--role", "reviewer")
                    run = copy.fork(*words, env={"GIT_TRACE2_EVENT": str(trace)})
                    assert "structuredContent" in json.loads(run.answer)["result"], (words, run)
                    assert untouched(outside) and not leaked(copy, run.stdout, run.stderr)
                    assert not (value[:2] == "--" and value in options_given_to_git(trace))
                    shutil.rmtree(copy.path)
                    tried += 1
    print(f"\n{tried} tool calls")


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (".rereview", ("reject", NAME)),
        (".rereview/cycles", ("reject", NAME)),
        (".rereview/cycles/default", ("reject", NAME)),
        (".rereview", ("trust", "add", "reviewer")),
        (".sdd", ("autofix", "run", NAME, "F1", *EXTRA["autofix run"])),
        (".sdd/reviews", ("autofix", "run", NAME, "F1", *EXTRA["autofix run"])),
        (".claude", ("agent", "install", "--hook", "--yes")),
    ],
)
def test_nothing_is_written_through_a_link_in_the_work(world, outside, link, words):
    (world.path / link).parent.mkdir(parents=True, exist_ok=True)
    (world.path / link).symlink_to(outside)
    before = world.events()
    assert world.fork(*words, "--json", code=1).json["error"]["code"] == "outside-repository"
    assert untouched(outside) and world.events() == before


def test_a_link_that_leads_in_a_circle(world):
    for name in ("loop", ".claude"):
        (world.path / name).symlink_to(name)
    assert "in a circle" in world.fork("agent", "install", "--hook", "--yes", code=1).stderr
    assert "loop/x" in world.fork("finding", "add", NAME, "Title", "--at=loop/x:1", code=1).stderr


def test_a_backup_may_go_to_a_folder_whose_name_is_not_text(world, tmp_path):
    folder = tmp_path / os.fsdecode(b"\xff")
    try:
        folder.mkdir()
    except OSError:
        pytest.skip("this file system takes no such name")
    world.fork("doctor", "--backup", folder)
    assert (folder / "store.sqlite").stat().st_size


def test_nothing_is_read_through_a_link_in_the_work(world, outside):
    world.fork("reject", NAME)
    (record,) = world.path.glob(".rereview/cycles/*/*/*.md")
    pointer = world.fork("show", NAME, "--json").json["rounds"][0]["pointer"]
    record.unlink()
    for name in (record, "AGENTS.md", "leak.py", ".rereview/rules.md", ".rereview/config.toml"):
        (world.path / name).symlink_to(outside / "secret.txt")
    (world.path / "link").symlink_to(outside)
    found = [{"title": "Leak", "path": path, "line": 1} for path in ("leak.py", "link/secret.txt")]
    (findings := outside.with_name("findings.json")).write_text(json.dumps({"findings": found}))
    worker = ("--worker", "worker-1")
    said = [
        world.fork(*words, code=None)
        for words in (
            ("show", pointer),
            ("submit", NAME),
            ("finding", "import", NAME, findings),
            ("assess", NAME, "F1", "still-open", *ASSESSOR, "--cite", "leak.py:1"),
            ("handoff", NAME, *worker),
            ("resume", NAME, *worker),
            ("diff", NAME),
            ("new", "other", "--brief", world.brief),
            ("agent", "install", "--yes"),
        )
    ]
    assert [run.code for run in said[1:4]] == [0, 0, 0]
    assert untouched(outside) and not leaked(world, *(run.stdout + run.stderr for run in said))


@pytest.mark.parametrize("path", ["../outside/new.txt", "link/new.txt", ".git/hooks/pre-commit"])
def test_a_patch_cannot_write_outside(world, outside, path):
    (world.path / "link").symlink_to(outside)
    world.commit()
    patch = f"diff --git a/{path} b/{path}\nnew file mode 100644\n"
    patch += f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+text\n"
    (file := outside.with_name("work.patch")).write_text(patch)
    # Against the base, which has no such link, `link/` is a folder like any other.
    world.fork("submit", NAME, "--patch", file, code=0 if path.startswith("link") else 1)
    world.fork("assess", NAME, "F1", "still-open", *ASSESSOR, "--run", "true")
    assert untouched(outside) and not (world.path / ".git/hooks/pre-commit").exists()
