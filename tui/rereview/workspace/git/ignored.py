"""Files that stay out of a version only because the work itself has changed a `.gitignore`."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from rereview.workspace.git.command import Git, git_failure
from rereview.workspace.git.landing import changed_paths
from rereview.workspace.git.repository import Repository
from rereview.workspace.git.status import require_git
from rereview_core.review.left_out import NEWLY_IGNORED, Entry
from rereview_core.text import decode_source, encode_source

_NAMED_PER_RULE = 3


def newly_ignored(repository: Repository, base: str, tree: str) -> list[Entry]:
    """The ignored paths in the working tree that the rules of `base` would have let in."""
    git = repository.git
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    rows = git.text(*status, "--ignored=matching", "--ignore-submodules=all").split("\0")
    ignored = [row[3:] for row in rows if row.startswith("!! ")]
    self_ignoring = set(filter(_holds_rules, ignored))
    of_tools = {source for source in self_ignoring if _is_a_tools(repository.root, source)}
    changed = any(map(_holds_rules, changed_paths(git, base, tree)))
    if not ignored or not (changed or self_ignoring - of_tools):
        return []
    now = {path: rule for path, rule in _rules_for(git, ignored).items() if rule[0] not in of_tools}
    before = _ignored_at(repository, base, [*now])
    by_rule: dict[tuple[str, str], list[str]] = {}
    for path, rule in now.items():
        if path not in before:
            by_rule.setdefault(rule, []).append(path)
    found = []
    for (source, pattern), paths in by_rule.items():
        rest = len(paths) - _NAMED_PER_RULE
        why = f"{NEWLY_IGNORED} by `{pattern}` in {source}"
        why += f", which also hides {rest:,} not listed here" if rest > 0 else ""
        found += [(path, why) for path in paths[:_NAMED_PER_RULE]]
    return found


def _holds_rules(path: str) -> bool:
    return PurePosixPath(path).name == ".gitignore"


def _is_a_tools(root: Path, source: str) -> bool:
    """Caches, editors and virtual environments make folders that ignore themselves."""
    folder = PurePosixPath(source).parent
    marked = any((root / folder / mark).exists() for mark in ("CACHEDIR.TAG", "pyvenv.cfg"))
    return marked or any(part.startswith(".") for part in folder.parts)


def _ignored_at(repository: Repository, commit: str, paths: Sequence[str]) -> set[str]:
    """Asked in an empty working tree that has only that commit's rules."""
    git = repository.git
    sources = [p for p in git.files(commit) if _holds_rules(p) and ".." not in p.split("/")]
    contents = git.read_files([(commit, source) for source in sources])
    with TemporaryDirectory(prefix="rereview-") as folder:
        for source, content in zip(sources, contents, strict=True):
            (file := Path(folder, source)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content or b"")
        place = {"GIT_DIR": str(require_git(repository)), "GIT_WORK_TREE": folder}
        return set(_rules_for(Git(Path(folder)), paths, place))


def _rules_for(
    git: Git, paths: Sequence[str], place: dict[str, str] | None = None
) -> dict[str, tuple[str, str]]:
    """For each path that is ignored, the file and the pattern that say so."""
    asked = ("check-ignore", "--no-index", "--verbose", "-z", "--stdin")
    # It refuses literal pathspecs. After `./`, no name is read as pathspec magic.
    listing = encode_source("".join(f"./{path}\0" for path in paths))
    result = git.attempt(*asked, stdin=listing, env={"GIT_LITERAL_PATHSPECS": "0", **(place or {})})
    if result.returncode > 1:
        raise git_failure(asked, result.stderr)
    fields = decode_source(result.stdout).split("\0")
    rows = zip(fields[0::4], fields[2::4], fields[3::4], strict=False)
    return {path[2:]: (source, rule) for source, rule, path in rows if not rule.startswith("!")}
