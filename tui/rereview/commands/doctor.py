"""`doctor`: check the store, rebuild what is derived, back it up, or remove a blob."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rereview.actions.doctor.checking import Diagnosis, doctor
from rereview.actions.doctor.examining import Problem
from rereview.actions.doctor.safekeeping import back_up, remove_blob
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import ATTENTION, DONE, MISMATCH, Reply, Span
from rereview.results.doctor import REPAIR, diagnosis_json
from rereview.workspace.context import Workspace
from rereview.workspace.sync.remotes import LOG_REF
from rereview.workspace.sync.state import remote_states
from rereview.workspace.trust.keys import key_path
from rereview_core.text import counted, listed, visible_line

_MAX_OF_A_KIND = 10


def declare_doctor(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--repair", action="store_true", help="rebuild what is derived; the log is never rewritten")
    add("--backup", metavar="FOLDER", help="copy the store and its commits into a new folder")
    add("--remove-blob", metavar="HASH", help="erase a command's output, a prompt or a journal")
    parser.epilog = examples(
        "rereview doctor",
        "rereview doctor --repair",
        "rereview doctor --backup ../reviews-backup",
    )


def do_doctor(args: Namespace) -> Reply:
    workspace = workspace_for(args)
    if args.backup is not None:
        return _backed_up(workspace, back_up(workspace, Path(args.backup)))
    if args.remove_blob is not None:
        return _removed(workspace, remove_blob(workspace, args.remove_blob))
    found = doctor(workspace, repair=args.repair)
    altered = any(problem.altered for problem in found.problems)
    exit_code = MISMATCH if altered else ATTENTION if found.problems else DONE
    return Reply(diagnosis_json(found), list(_text(found)), exit_code=exit_code)


def _backed_up(workspace: Workspace, files: Sequence[Path]) -> Reply:
    text = f"Wrote {listed(path.name for path in files)} to {files[0].parent}."
    notice = f"The signing key is not in it. Keep a copy of {key_path(workspace.home)} apart."
    return Reply({"files": [*map(str, files)]}, text, notices=[notice])


def _removed(workspace: Workspace, name: str) -> Reply:
    holders = [s.progress().label for s in remote_states(workspace.store) if s.holds(name)]
    notices = [
        f"{remote} has it, and so has every clone that synced. Change the secret; then remove the "
        f"blob in each clone, and delete {LOG_REF} there."
        for remote in holders
    ]
    return Reply({"removed": name, "remotes": holders}, f"Removed blob {name}.", notices=notices)


def _text(found: Diagnosis) -> Iterator[Span]:
    yield from _listing(found.repaired, "✓ Repaired: ", "green")
    all_advice = dict.fromkeys(problem.mend for problem in found.problems)
    for advice in all_advice:
        group = [problem for problem in found.problems if problem.mend == advice]
        yield from _listing([p for p in group if p.altered], "✗ ", "bold red")
        yield from _listing([p for p in group if not p.altered], "! ", "yellow")
        yield Span(f"  {visible_line(advice or REPAIR)}\n")
    checked = listed(counted(count, noun) for noun, count in found.checked.items())
    verdict = f"Found {counted(len(found.problems), 'problem')}." if all_advice else "All is sound."
    yield Span(f"Checked {checked}. {verdict}" if checked else verdict, "bold")


def _listing(problems: Sequence[Problem], mark: str, style: str) -> Iterator[Span]:
    seen: Counter[str] = Counter()
    for problem in problems:
        seen[problem.code] += 1
        if seen[problem.code] <= _MAX_OF_A_KIND:
            yield Span(f"{mark}{visible_line(problem.message)}\n", style)
    for code, count in seen.items():
        if count > _MAX_OF_A_KIND:
            yield Span(f"{mark}And {count - _MAX_OF_A_KIND:,} more ({code}).\n", style)
