"""`receipt emit`, `verify`, `export` and `comment`."""

import argparse

from rereview.actions.receipts.emitting import emit_receipt
from rereview.actions.receipts.of_folder import verify_bundle, verify_receipt
from rereview.actions.receipts.of_review import (
    export_receipts,
    has_review,
    receipt_comment,
    verify_review,
)
from rereview.commands.base.common import workspace_for
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span
from rereview.commands.receipts.report import (
    add_trust_options,
    add_workdir,
    report_reply,
    workdir_of,
)
from rereview.results.receipts import emitted_json, exported_json
from rereview.workspace.context import Workspace
from rereview.workspace.receipts.bundle import MAX_DIFF_BYTES, is_bundle
from rereview.workspace.receipts.reading import require_workdir
from rereview.workspace.system.files import read_bytes, read_document, source_name
from rereview_core.errors import BadInput
from rereview_core.receipts.bindings import ReviewBinding, digest, exact_text, text_digest
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.journal import MAX_JOURNAL_BYTES, journal_head
from rereview_core.text import counted, decode_document, listed, visible_line


def declare_emit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pr", metavar="URL", required=True, help="the pull request that was reviewed")
    add("--repo", metavar="OWNER/REPO", required=True, help="its repository")
    add("--issue", metavar="FILE", required=True, help="what was asked for")
    add("--plan", metavar="FILE", required=True, help="the plan; - reads standard input")
    add("--diff", metavar="FILE", required=True, help="the diff that was reviewed")
    journal = parser.add_mutually_exclusive_group().add_argument
    journal("--journal-head", metavar="HEAD", default="", help="the head of the worker's journal")
    journal("--journal", metavar="FILE", help="compute that head from a JSON Lines file")
    add("--verdict", metavar="V", default="approve", help="approve (default) or request_changes")
    add("--task-id", metavar="ID", default="", help="the task that the review belongs to")
    add_workdir(parser)
    parser.epilog = examples(
        "rereview receipt emit --pr https://example.com/acme/widgets/pull/7 --repo acme/widgets \\",
        "    --issue issue.md --plan plan.md --diff pr.diff --verdict approve",
    )


def do_emit(args: argparse.Namespace) -> Reply:
    _require_one_stdin(args, "issue", "plan", "diff", "journal")
    binding = ReviewBinding(
        pr_url=args.pr,
        repo=args.repo,
        issue_hash=text_digest(_read_exactly(args.issue)),
        plan_hash=text_digest(_read_exactly(args.plan)),
        diff_hash=digest(read_bytes(args.diff, MAX_DIFF_BYTES)),
        verdict=args.verdict,
        journal_head=_journal_head(args.journal) or args.journal_head,
        task_id=args.task_id,
    )
    workdir = workdir_of(args)
    receipt = emit_receipt(workdir, binding, args.notices)
    data = emitted_json(receipt, workdir)
    facts = {
        "receipt": data["path"],
        "anchor": receipt.anchor,
        "signer": data["signer"],
        "tool calls": binding.journal_head or "not bound",
    }
    text: list[str | Span] = [
        Span("✓ Signed", "bold green"),
        f"  {visible_line(binding.verdict)} for {visible_line(binding.pr_url)}\n",
        *(f"  {name:<12}{visible_line(value)}\n" for name, value in facts.items()),
    ]
    return Reply(data, text)


def declare_verify(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("review", metavar="ID|DIR", nargs="?", help="a review, or an exported bundle")
    add("--chain", action="store_true", help="walk every pass, not the single receipt")
    add("--pr", metavar="URL", help="the pull request, spelled as at emit")
    add("--issue", metavar="FILE", help="what was asked for")
    add("--diff", metavar="FILE", help="the diff (of the last pass, with --chain)")
    add("--rules", metavar="FILE", help="the ruleset that the review should have run under")
    add("--plan", metavar="FILE", help="the plan that the receipt should bind")
    add("--journal", metavar="FILE", help="the worker's journal, as JSON Lines")
    add_workdir(parser)
    add_trust_options(parser)
    parser.epilog = examples(
        "rereview receipt verify upload-retry",
        "rereview receipt verify ../upload-retry-receipts --signer reviewer.pub",
        "rereview receipt verify --pr URL --issue issue.md --diff pr.diff --signer reviewer.pub",
        "rereview receipt verify --chain --pr URL --issue issue.md --diff pr.diff --rules rules.md",
    )
    parser.epilog += (
        "\n\nexit: 0 verified, whatever the verdict; 1 no receipt or bad input; 2 mismatch"
    )


def do_verify(args: argparse.Namespace) -> Reply:
    if args.review is not None:
        return _verify_bundle(args) if _names_a_folder(args) else _verify_in_place(args)
    if missing := [f"--{name}" for name in ("pr", "issue", "diff") if getattr(args, name) is None]:
        raise BadInput("usage", f"Give {listed(missing)}, or a review's ID, or a bundle's folder.")
    _require_one_stdin(args, "issue", "diff", "rules", "plan", "journal")
    presented = Presented(
        pr_url=args.pr,
        issue=_read_exactly(args.issue),
        diff=read_bytes(args.diff, MAX_DIFF_BYTES),
        rules=None if args.rules is None else _read_rules(args.rules),
        plan=None if args.plan is None else _read_exactly(args.plan),
        journal_head=_journal_head(args.journal),
    )
    report = verify_receipt(
        workdir_of(args),
        presented,
        chain=args.chain,
        signer_files=args.signer,
        expect_head=args.expect_head,
        here=args.folder,
    )
    return report_reply(report)


def _names_a_folder(args: argparse.Namespace) -> bool:
    """A review comes first: the work under review could hold a folder of its name."""
    folder = args.folder / args.review
    if args.review.startswith((".", "/")) or args.review.endswith("/"):
        return True
    return is_bundle(folder) and not has_review(workdir_of(args), args.review)


def _verify_bundle(args: argparse.Namespace) -> Reply:
    inputs = ("issue", "diff", "rules", "plan")
    if given := [f"--{name}" for name in inputs if getattr(args, name) is not None]:
        raise BadInput(
            "usage",
            f"A bundle is checked against its own files. Leave out {listed(given)}, or give the "
            "folder with --workdir.",
        )
    report = verify_bundle(
        args.folder / args.review,
        pr_url=args.pr,
        journal_head=_journal_head(args.journal),
        signer_files=args.signer,
        expect_head=args.expect_head,
        here=args.folder,
    )
    return report_reply(report)


def _verify_in_place(args: argparse.Namespace) -> Reply:
    inputs = ("pr", "issue", "diff", "rules", "plan")
    if given := [f"--{name}" for name in inputs if getattr(args, name) is not None]:
        raise BadInput(
            "usage",
            f"A review is checked against its own log. Leave out {listed(given)}, or the ID.",
        )
    *earlier, report = verify_review(
        Workspace.open(require_workdir(workdir_of(args))),
        args.review,
        journal_head=_journal_head(args.journal),
        signer_files=args.signer,
        expect_head=args.expect_head,
    )
    return report_reply(report, earlier)


def declare_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("review", metavar="ID", help="the review")
    parser.add_argument("bundle", metavar="DIR", help="a new or empty folder, or an earlier export")
    parser.epilog = examples("rereview receipt export upload-retry ../upload-retry-receipts")


def do_export(args: argparse.Namespace) -> Reply:
    receipt = export_receipts(workspace_for(args), args.review, args.folder / args.bundle)
    data = exported_json(receipt, args.bundle)
    text = (
        f"Exported {counted(data['passes'], 'pass', 'passes')} to {visible_line(args.bundle)}. "
        "`rereview receipt verify DIR` checks it on any machine. To name each input and the "
        f"latest receipt, run this in it:\n\n  {data['verify']}"
    )
    return Reply(data, text)


def declare_comment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("review", metavar="ID", help="the review")
    parser.epilog = examples(
        "rereview receipt comment upload-retry | gh pr comment 7 --body-file -"
    )


def do_comment(args: argparse.Namespace) -> Reply:
    text, receipt = receipt_comment(workspace_for(args), args.review)
    return Reply({"comment": text, "anchor": receipt.anchor}, text)


def _require_one_stdin(args: argparse.Namespace, *names: str) -> None:
    if len(piped := [f"--{name}" for name in names if getattr(args, name) == "-"]) > 1:
        raise BadInput("usage", f"{listed(piped)} cannot share standard input. Give files.")


def _read_exactly(source: str) -> str:
    return exact_text(read_bytes(source), source_name(source))


def _read_rules(source: str) -> str:
    """Any encoding will do for the digest, but a UTF-8 mark may have hidden a heading from it."""
    data = read_bytes(source)
    mark = "\ufeff" if data.startswith("\ufeff".encode()) else ""
    return mark + decode_document(data, source_name(source))


def _journal_head(source: str | None) -> str | None:
    if source is None:
        return None
    return journal_head(read_document(source, MAX_JOURNAL_BYTES), source_name(source))
