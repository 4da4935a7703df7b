"""A hostile machine or an odd repository: each gets a cause and a fix, and loses nothing."""

import json
import os
import resource
import shutil
import subprocess
from random import Random

import pytest

from tests.faults.effort import SEED, effort
from tests.faults.world import CODE, NAME, World
from tests.support import EXECUTABLE, Repo, rereview

ASSESS = ("assess", NAME, "F1", "still-open", "--assessor", "reviewer")
WRITES = (
    ("submit", NAME),
    ("finding", "add", NAME, "Another"),
    (*ASSESS, "--run", "true"),
    ("reject", NAME),
    ("handoff", NAME, "--worker", "worker-1"),
)
READS = (("list",), ("show", NAME), ("log", NAME), ("diff", NAME), ("audit",))
# Root heeds permission bits once it has lost these.
UNPRIVILEGED = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")


def execute(world, *words, under=(), **options):
    options = {"stdout": subprocess.PIPE, "stdin": subprocess.DEVNULL, **options}
    command = [*under, EXECUTABLE, *map(str, words)]
    result = subprocess.run(command, cwd=world.path, stderr=subprocess.PIPE, text=True, **options)
    assert "Traceback" not in result.stderr and "Exception" not in result.stderr, result.stderr
    return result


def refused(world, words, code, fix, **options):
    result = execute(world, *words, "--json", **options)
    assert result.returncode == 1, (words, result)
    error = json.loads(result.stdout)["error"]
    assert error["code"] in code.split(" or ") and fix in error["message"], (words, error)


def available(*command):
    return shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode


def goes_on(world, before):
    """With the fault fixed, all that was there still is, and every write works."""
    assert world.events() == before
    for words in WRITES:
        world.fork(*words)
    assert world.problems() == []


@pytest.fixture
def unprivileged():
    if os.geteuid():
        return ()
    if not available(*UNPRIVILEGED, "true"):
        pytest.skip("root ignores permissions, and setpriv cannot take that from it here")
    return UNPRIVILEGED


def test_no_file_may_grow(world):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    before = world.events()
    world.write({"app.py": f"{CODE}more\n"})
    for words in WRITES:
        refused(world, words, "disk-full", "Free some space", preexec_fn=limit)
    assert "No cap" in execute(world, "show", NAME, preexec_fn=limit).stdout
    goes_on(world, before)


@pytest.fixture
def small_disk(tmp_path):
    """A tmpfs of 2 MiB in a private namespace, and the words that run a command there."""
    (folder := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=2m none "$0"'
    if not (available("unshare", "-rm", "sh", "-c", mount, folder) and shutil.which("nsenter")):
        pytest.skip("mounting a small disk is not allowed here")
    holder = ["unshare", "-rm", "sh", "-c", f"{mount} && echo && read _", folder]
    with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        enter = (
            "nsenter",
            f"--target={process.pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
        )
        yield folder, f"/proc/{process.pid}/root{folder}", enter


def test_a_disk_that_fills_at_any_point_of_a_write(world, small_disk):
    folder, from_outside, enter = small_disk
    random, outcomes = Random(SEED), set()
    world.write({"app.py": f"{CODE}more\n"})
    for turn in range(effort(5, 50)):
        words = WRITES[turn % len(WRITES)]
        shutil.copytree(world.path, f"{from_outside}/repo")
        disk = os.statvfs(from_outside)
        assert disk.f_blocks * disk.f_frsize == 2 << 20
        spare = random.randrange(40) * 4096 if turn else 0
        with open(f"{from_outside}/ballast", "wb") as ballast:
            ballast.write(bytes(disk.f_bavail * disk.f_frsize - spare))
        result = execute(world, "-C", folder / "repo", *words, "--json", under=enter)
        shown = execute(world, "-C", folder / "repo", "show", NAME, under=enter)
        assert "No cap" in shown.stdout, (words, spare, shown)
        os.unlink(f"{from_outside}/ballast")
        after = World(world.server, world.path.with_name(f"after-{turn}"))
        shutil.move(f"{from_outside}/repo", after.path)
        outcomes.add(result.returncode)
        if result.returncode == 1:
            assert json.loads(result.stdout)["error"]["code"] == "disk-full", (words, spare, result)
            assert after.events() == world.events()
            after.fork(*words, code=3 if "handoff" in words else 0)
        assert len(after.events()) > len(world.events())
        assert after.problems() == []
    assert 1 in outcomes


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no /dev/full")
@pytest.mark.parametrize("form", [(), ("--json",)])
def test_output_that_cannot_be_written_does_not_pass_for_a_refusal(world, form):
    with open("/dev/full", "w") as full:
        result = execute(world, "finding", "add", NAME, "Another", *form, stdout=full)
    assert result.returncode == 1 and "was carried out" in result.stderr
    assert world.events()[-1].data["title"] == "Another"


def test_closed_streams(world):
    result = execute(world, "show", NAME, under=("sh", "-c", '"$0" "$@" <&- >&-'))
    assert result.returncode == 0


@pytest.mark.parametrize("part", [".git/rereview", "."])
def test_what_is_read_only_can_be_read(world, unprivileged, part):
    before = world.events()
    world.write({"app.py": f"{CODE}more\n"})
    subprocess.run(["chmod", "-R", "a-w", world.path / part], check=True)
    try:
        for words in WRITES:
            refused(world, words, "store-read-only or cannot-write", "writable", under=unprivileged)
        for words in (*READS, ("doctor",)):
            assert (result := execute(world, *words, under=unprivileged)).returncode == 0, result
    finally:
        subprocess.run(["chmod", "-R", "u+w", world.path / part], check=True)
    goes_on(world, before)


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 99 + data[396:], lambda data: data[:5000]]
)
def test_a_damaged_database_is_named_and_left_as_it_is(world, damage):
    world.store.write_bytes(damaged := damage(world.store.read_bytes()))
    for words in (READS[0], READS[1], WRITES[1]):
        refused(world, words, "store-damaged", "backup")
    assert world.store.read_bytes() == damaged


def test_random_damage_to_the_database_never_shows_a_wrong_review(world):
    random, sound = Random(SEED), world.store.read_bytes()
    truth = world.fork("show", NAME, "--json").json
    # Pages are mostly empty, so the damage is aimed at what is not.
    used = [at for at, byte in enumerate(sound) if byte]
    for _ in range(effort(12, 200)):
        data = bytearray(sound)
        for at in random.sample(used, random.choice((1, 1, 4))):
            data[at] ^= 1 << random.randrange(8)
        for path in world.store.parent.glob("store.sqlite-*"):
            path.unlink()
        world.store.write_bytes(data)
        shown = world.fork("show", NAME, "--json", code=None)
        # The list of local signers has no hash. Damage there takes trust away, and that is shown.
        assert shown.code or shown.json["untrusted_signers"] or shown.json | {"id": NAME} == truth
        for words in (("list",), ("doctor",), WRITES[1]):
            world.fork(*words, code=None)


def test_a_pruned_commit(world):
    world.write({"app.py": f"{CODE}uncommitted\n"})
    world.fork("submit", NAME)
    before = world.events()
    head = before[-1].data["work"]["head"]
    world.git("update-ref", "-d", f"refs/rereview/pins/{head}")
    world.git("prune", "--expire=now")
    for words in (("diff", NAME), (*ASSESS, "--cite", "app.py:1"), (*ASSESS, "--run", "true")):
        refused(world, words, "commit-missing", "submit the work again")
    assert "No cap" in world.run("show", NAME).stdout
    assert "No cap" in world.run("handoff", NAME, "--worker", "worker-1", code=3).stdout
    world.run("submit", NAME)
    assert world.events()[: len(before)] == before
    assert "uncommitted" in world.run("diff", NAME).stdout
    assert world.problems() == []


def test_gc_takes_nothing_that_a_review_needs(world):
    world.write({"app.py": f"{CODE}uncommitted\n"})
    world.fork("submit", NAME)
    world.git("switch", "-qf", "main")
    world.git("branch", "-qD", "work")
    world.git("reflog", "expire", "--expire=now", "--all")
    world.git("gc", "-q", "--prune=now")
    assert "uncommitted" in world.run("diff", NAME).stdout
    assert world.problems() == []


def test_a_missing_key_is_not_replaced_in_silence(world, isolated_user):
    world.fork("reject", NAME)
    emit = ("receipt", "emit", "--pr", "https://example.com/1", "--repo", "acme/widgets")
    emit += tuple(f"--{name}={world.brief}" for name in ("issue", "plan", "diff"))
    world.fork(*emit)
    key = isolated_user / ".local/state/rereview/signing-key.pem"
    for words in (WRITES[1], emit):
        key.unlink()
        assert "No cap" in world.fork("show", NAME).stdout and not key.exists()
        said = world.run(*words).stderr
        assert str(key) in said and "backup" in said and "rereview trust" in said
        assert "another key" not in world.fork(*words).stderr
    world.fork("receipt", "verify", NAME)


def test_a_damaged_key_is_never_replaced(world, isolated_user):
    key = isolated_user / ".local/state/rereview/signing-key.pem"
    key.write_bytes(cut := key.read_bytes()[:50])
    refused(world, WRITES[1], "bad-key", "backup")
    assert key.read_bytes() == cut


def test_a_moved_repository_goes_on(world):
    world.fork("reject", NAME)
    world.git("worktree", "add", "-q", "--detach", linked := world.path.with_name("linked"))
    moved = World(world.server, world.path.rename(world.path.with_name("moved")))
    assert moved.json("handoff", NAME, "--worker", "worker-1")["warnings"] == []
    moved.run("receipt", "verify", NAME)
    assert moved.problems() == []
    refused(Repo(linked), ("show", NAME), "repository-moved", "git worktree repair")
    moved.git("worktree", "repair")
    rereview("show", NAME, cwd=linked)


def test_a_shallow_clone(world):
    world.git("switch", "-q", "main")
    world.commit({"other.py": "moved on\n"})
    clone = World(world.server, world.path.with_name("shallow"))
    shallow = ("--depth=1", "--no-single-branch", "--branch=work")
    world.git("clone", "-q", *shallow, world.path.as_uri(), clone.path)
    new = ("new", NAME, "--brief", world.brief)
    refused(clone, new, "no-base", "git fetch --unshallow")
    clone.git("fetch", "-q", "--unshallow")
    clone.fork(*new)
    clone.fork("submit", NAME)
    assert "other.py" not in clone.fork("diff", NAME).stdout


def test_no_commits_yet(world):
    empty = Repo.init(world.path.with_name("empty"))
    empty.write({"app.py": CODE})
    empty.run("new", NAME, "--brief", world.brief)
    refused(empty, ("submit", NAME, "--head", "HEAD"), "no-commit", "Check the name")
    empty.run("submit", NAME)
    empty.run("approve", NAME)
    empty.commit()
    empty.run("gate", NAME)


def test_a_detached_head_is_like_any_other(world):
    world.git("switch", "-q", "--detach")
    world.commit({"app.py": f"{CODE}detached\n"})
    world.run("submit", NAME)
    assert "+detached" in world.run("diff", NAME, "--raw").stdout
    goes_on(world, world.events())


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_an_operation_under_way(world, operation):
    before = world.events()
    world.git("switch", "-q", "main")
    world.commit({"app.py": "a conflict\n"})
    world.git("switch", "-q", "work")
    assert subprocess.run(
        ["git", operation, "main"], cwd=world.path, capture_output=True
    ).returncode
    refused(world, ("submit", NAME), "operation-under-way", f"git {operation} --abort")
    assert "No cap" in world.fork("show", NAME).stdout
    world.git(operation, "--abort")
    goes_on(world, before)


def test_no_git_identity(world, isolated_user):
    (isolated_user / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    world.write({"app.py": f"{CODE}more\n"})
    refused(world, ("submit", NAME), "no-identity", "--as NAME")
    for words in WRITES:
        world.fork(*words, "--as", "reviewer")
    assert world.problems() == []


def test_no_git_at_all(world):
    refused(world, ("list",), "no-git", "Install git", env={**os.environ, "PATH": "/nowhere"})
