"""Running git so that neither the user's settings nor outside text can change what it does."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from rereview_core.errors import BadInput, NotFound, Unavailable
from rereview_core.text import decode_source, encode_source

# Set inside git hooks; they would aim our commands, and the user's, at another checkout.
_INHERITED = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE"}
)
_UNWANTED = frozenset(
    {
        "GIT_DIFF_OPTS",
        "GIT_EXTERNAL_DIFF",
        "GIT_GLOB_PATHSPECS",
        "GIT_ICASE_PATHSPECS",
        "GIT_NOGLOB_PATHSPECS",
    }
)
_FIXED = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",  # Or a mere `status` would rewrite the user's index.
    "LC_ALL": "C",
}
_SETTINGS = (
    *("-c", f"core.hooksPath={os.devnull}", "-c", "core.safecrlf=false", "-c", "gc.auto=0"),
    # It may name a script in the work under review, and can miss a changed file.
    *("-c", "core.fsmonitor=false"),
)
PINS = "refs/rereview/pins/"
OWN_EMAIL = "rereview@invalid"
# With a fixed author and date, the same tree on the same parents is the same commit.
_COMMITTER = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "rereview"), ("EMAIL", OWN_EMAIL), ("DATE", "@1 +0000"))
}
_PIN_LOCK_MS = 1_000
_PIN_LOCK = r"(?s)create '(.*/refs/rereview/pins/[0-9a-f]+\.lock)': File exists"
_NO_ROOM = ("No space left", "Out of diskspace", "File too large", "Disk quota exceeded")
# Git gives no reason for these.
_FAILED_WRITE = r"(?i)couldn't write '|(unable to|could not) write (new )?index"
_NO_RIGHT = ("insufficient permission", "Permission denied", "Read-only file system")
_NO_OBJECT = (
    *("bad object", "not a valid object", "bad revision", "nonexistent object"),
    *("not a tree object", "invalid reference", "unable to read tree"),
)


def remote_twin(ref: str) -> str:
    """A local branch's namesake on `origin`; any other ref as it is."""
    return ref.replace("refs/heads/", "refs/remotes/origin/", 1)


def user_environment() -> dict[str, str]:
    """The environment for a user's own command that runs in a folder of our choosing."""
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


class Git:
    """Git in one folder. Holds no state, so threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def start(
        self,
        *args: str,
        env: Mapping[str, str] | None = None,
        piped_input: bool = False,
        holding: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start git with its output piped, and return at once. It inherits the locks `holding`."""
        kept = {k: v for k, v in user_environment().items() if k not in _UNWANTED}
        try:
            return subprocess.Popen(
                ["git", *_SETTINGS, *args],
                cwd=self.folder,
                env={**kept, **_FIXED, **(env or {})},
                stdin=subprocess.PIPE if piped_input else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=holding,
            )
        except ValueError:
            raise BadInput(
                "bad-name", "A name or path holds a character that git cannot take. Correct it."
            ) from None
        except OSError as error:
            if error.filename == "git":
                raise Unavailable("no-git", "git is not installed. Install git 2.39+.") from None
            raise Unavailable(
                "git-failed", f"Cannot run git in {self.folder}: {error.strerror}."
            ) from None

    def attempt(
        self, *args: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Run git to its end, whatever its exit code."""
        return outcome(self.start(*args, env=env, piped_input=stdin is not None), stdin)

    def run(
        self, *args: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> bytes:
        """Git's output. Raises Unavailable if it fails."""
        return output_of(self.start(*args, env=env, piped_input=stdin is not None), stdin)

    def text(
        self, *args: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> str:
        return decode_source(self.run(*args, stdin=stdin, env=env)).removesuffix("\n")

    def answer(self, *args: str) -> str | None:
        """The reply to a question that git answers "no" to by failing."""
        result = self.attempt(*args)
        return None if result.returncode else decode_source(result.stdout).removesuffix("\n")

    def find_commit(self, ref: str) -> str | None:
        if "\x00" in ref or ref.startswith(("-", "^")):
            return None
        return self.answer("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")

    def commit(self, ref: str) -> str:
        """The id of the commit that a user named."""
        found = self.find_commit(ref)
        if found is None:
            raise NotFound(
                "no-commit", f"'{ref}' names no commit here. Check the name, or fetch it first."
            )
        return found

    def tree(self, commit: str) -> str:
        asked = ("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")
        result = self.attempt(*asked)
        if result.returncode:  # Git's own words name no commit.
            said = result.stderr.replace(b"fatal: Needed a single revision", b"")
            raise git_failure(asked, said + encode_source(f"bad object {commit[:10]}"))
        return result.stdout.decode().strip()

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.answer("merge-base", "--is-ancestor", older, newer) is not None

    def commit_tree(self, tree: str, parents: Sequence[str], message: str) -> str:
        """Make a commit that no branch points at. Needs no git identity."""
        links = [word for parent in parents for word in ("-p", parent)]
        command = ("-c", "i18n.commitEncoding=UTF-8", "commit-tree", "--no-gpg-sign", *links, tree)
        return self.text(*command, stdin=encode_source(message), env=_COMMITTER)

    def pin(self, *commits: str) -> None:
        """Keep commits safe from `git gc`."""
        updates = "".join(f"update {PINS}{c} {c}\n" for c in sorted(set(commits)))
        asked = ("-c", f"core.filesRefLockTimeout={_PIN_LOCK_MS}", "update-ref", "--stdin")
        for _ in range(len(commits) + 2):
            result = self.attempt(*asked, stdin=updates.encode())
            if not result.returncode:
                return
            if not (held := re.search(_PIN_LOCK, decode_source(result.stderr))):
                break
            # A killed git left it. Were its owner only slow, both would write the same bytes.
            (self.folder / held[1]).unlink(missing_ok=True)
        raise git_failure(asked, result.stderr)

    def tips(self, *patterns: str) -> dict[str, str]:
        """Each ref at or under one of these names, with the id that it points at."""
        words = self.run(
            "for-each-ref", "--format=%(refname) %(objectname)", "--", *patterns
        ).split()
        return dict(
            zip(map(decode_source, words[::2]), map(bytes.decode, words[1::2]), strict=True)
        )

    def files(self, commit: str) -> list[str]:
        listing = self.text("ls-tree", "-r", "--full-tree", "--name-only", "-z", commit)
        return listing.split("\0")[:-1]

    def read_files(self, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """The content of each (commit, path), in one call; None where that is not a file."""
        return self.read_blobs([f"{commit}:{path}" for commit, path in wanted])

    def read_blobs(
        self, wanted: Sequence[str], env: Mapping[str, str] | None = None
    ) -> list[bytes | None]:
        if not (names := [*map(encode_source, wanted)]):
            return []
        listing = b"\0".join(names) + b"\0"
        output = self.run("cat-file", "--buffer", "--batch", "-z", stdin=listing, env=env)
        contents: list[bytes | None] = []
        position = 0
        for name in names:
            if output.startswith(missing := name + b" missing\n", position):
                contents.append(None)
                position += len(missing)
                continue
            start = output.index(b"\n", position) + 1
            _, kind, *size = output[position:start].split()
            end = start + int(size[0]) if size else start - 1  # A submodule has no size.
            contents.append(output[start:end] if kind == b"blob" else None)
            position = end + 1
        return contents

    def sizes(self, ids: Collection[str], env: Mapping[str, str] | None = None) -> dict[str, int]:
        asked = ("cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
        words = self.text(*asked, stdin="\n".join(ids).encode(), env=env).split() if ids else []
        if "missing" in words:
            raise git_failure(asked, f"bad object {words[words.index('missing') - 1]}".encode())
        return dict(zip(words[::2], map(int, words[1::2]), strict=True))

    def read_file(self, commit: str, path: str) -> bytes | None:
        return self.read_files([(commit, path)])[0]


def outcome(
    started: subprocess.Popen[bytes], stdin: bytes | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Wait for a git that was started."""
    with started:
        output, errors = started.communicate(stdin)
    return subprocess.CompletedProcess(started.args, started.returncode, output, errors)


def output_of(started: subprocess.Popen[bytes], stdin: bytes | None = None) -> bytes:
    result = outcome(started, stdin)
    if result.returncode:
        raise git_failure(result.args[1:], result.stderr)
    return result.stdout


def git_failure(args: Sequence[str], stderr: bytes) -> Unavailable:
    said = " ".join(decode_source(stderr).split()) or "no reason given"
    if any(sign in said for sign in _NO_ROOM):
        return Unavailable("disk-full", "git has no room to write. Free some space and try again.")
    if any(sign in said.lower() for sign in _NO_OBJECT):
        return Unavailable(
            "commit-missing",
            f"git no longer has a commit that this needs ({said}). Fetch it from another clone, "
            "or submit the work again; `rereview doctor` lists what is gone.",
        )
    verb = next((word for word in args if word[0] != "-" and "=" not in word), "")
    if any(sign in said for sign in _NO_RIGHT):
        return Unavailable(
            "cannot-write",
            f"git {verb} was denied a file ({said}). Make the repository readable and writable "
            "for this user, and try again.",
        )
    if re.search(_FAILED_WRITE, said):
        return Unavailable(
            "disk-full", f"The disk may be full ({said}). Free some space and try again."
        )
    return Unavailable("git-failed", f"git {verb} failed: {said}")
