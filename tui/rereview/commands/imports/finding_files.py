"""`finding import` and `finding export`."""

from argparse import ArgumentParser, Namespace

from rereview.actions.imports.exporting import gather_findings
from rereview.actions.imports.preview import MAX_SOURCE_BYTES, Item, Preview, preview_import
from rereview.actions.imports.recording import Closing, check_closing, record_import
from rereview.commands.base import common
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, agrees
from rereview.commands.imports.report import import_text
from rereview.results.imports import import_json
from rereview.workspace.system.files import read_document, source_name
from rereview_core.errors import BadInput
from rereview_core.imports.exports import WRITERS, as_json
from rereview_core.imports.formats import FORMATS
from rereview_core.text import counted, listed

_ABSENT = "absent"


def declare_import(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument("file", metavar="FILE|-", help="a review or a scan; - is standard input")
    parser.add_argument("--format", metavar="F", help=f"{listed(FORMATS, 'or')}; else detected")
    parser.add_argument("--dry-run", action="store_true", help="show it, and record nothing")
    parser.add_argument(
        "--all-lines", action="store_true", help="take a scan's results on unchanged lines too"
    )
    common.takes_version(parser)
    edits = parser.add_argument_group("corrections, by the numbers that --dry-run shows")
    for flag, value, meaning in (
        ("--drop", "N[,N]", "leave these out"),
        ("--merge", "N,N", "make these one finding"),
        ("--split", "LINE", "start another finding at this line of the source"),
        ("--raise", "LINE", "make a finding of what is set aside at this line"),
        ("--repeat", "N=F1", "attach this to a finding; N=new raises it instead"),
    ):
        edits.add_argument(flag, action="append", default=[], metavar=value, help=meaning)
    fixes = parser.add_argument_group("a scan as evidence")
    fixes.add_argument(
        "--fixed",
        metavar="F1[,F2]",
        help=f"close these, which it no longer reports; `{_ABSENT}` is all such",
    )
    fixes.add_argument("--assessor", metavar="NAME", help="who stands behind that")
    common.takes_self_review(parser)
    parser.epilog = examples(
        "rereview finding import upload-retry review.md --dry-run",
        "rereview finding import upload-retry review.md --drop 3 --merge 1,2 --raise 40",
        "codex review --base main | rereview finding import upload-retry -",
        "ruff check --output-format sarif | rereview finding import upload-retry -",
        f"rereview finding import upload-retry scan.sarif --fixed {_ABSENT} --assessor me",
    )


def declare_export(parser: ArgumentParser) -> None:
    common.takes_review(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=list(WRITERS),
        default="markdown",
        help="markdown unless given",
    )
    parser.add_argument("--open", action="store_true", help="leave out closed findings")
    common.takes_version(parser)
    parser.epilog = examples(
        "rereview finding export upload-retry --open",
        "rereview finding export upload-retry --format sarif > findings.sarif",
    )


def do_export(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    found = gather_findings(workspace, args.id, only_open=args.open, version_label=args.version)
    text = WRITERS[args.format](found)
    return Reply(as_json(found) | ({} if args.format == "json" else {"text": text}), text)


def do_import(args: Namespace) -> Reply:
    workspace = common.workspace_for(args)
    preview = preview_import(
        workspace,
        args.id,
        read_document(args.file, MAX_SOURCE_BYTES),
        source_name(args.file),
        format_name=args.format,
        version_label=args.version,
        folder=args.folder,
    )
    preview.all_lines |= args.all_lines
    _correct(preview, args)
    closing = _closing(preview, args)
    notices = preview.notices()
    if args.dry_run:
        if closing:
            check_closing(preview, closing)
        return Reply(import_json(preview, None), import_text(preview, None), notices=notices)
    if not (args.json or args.repeat):
        _offer_repeats(preview)
    imported = record_import(workspace, preview, closing)
    data, text = import_json(preview, imported), import_text(preview, imported)
    return common.reply_about(workspace, imported.review, data, text, notices)


def _correct(preview: Preview, args: Namespace) -> None:
    """Every number is looked up first, since a merge or a split renumbers what follows it."""
    items = preview.items
    dropped = [item for words in args.drop for item in _numbered(items, words)]
    groups = [_numbered(items, words) for words in args.merge]
    pairs = [words.partition("=") for words in args.repeat]
    attached = {item: label for words, _, label in pairs for item in _numbered(items, words)}
    named = [*dropped, *attached, *(item for group in groups for item in group)]
    if len(named) > len(set(named)) or any(len(group) < 2 for group in groups):
        raise BadInput("usage", "Name each number once, and at least two in a --merge.")
    for item in dropped:
        item.dropped = True
    for item, label in attached.items():
        if not label:
            raise BadInput("usage", "--repeat takes a number and a finding, as in 2=F1.")
        preview.attach(item, None if label.lower() == "new" else label)
    for line in args.split:
        preview.start_at(_number(line), spare=named)
    for line in getattr(args, "raise"):
        preview.raise_at(_number(line))
    for group in groups:
        preview.merge(group)


def _numbered(items: list[Item], words: str) -> list[Item]:
    numbers = [_number(word) for word in words.split(",")]
    for number in numbers:
        if not 1 <= number <= len(items):
            found = counted(len(items), "finding")
            raise BadInput("usage", f"There is no number {number} among {found}. See --dry-run.")
    return [items[number - 1] for number in numbers]


def _number(word: str) -> int:
    if not (word.strip().isdecimal() and len(word) < 10):
        raise BadInput("usage", f"'{word}' is not a number. --dry-run shows numbers and lines.")
    return int(word)


def _closing(preview: Preview, args: Namespace) -> Closing | None:
    if (args.fixed is None) != (args.assessor is None):
        raise BadInput("usage", "--fixed and --assessor go together. Give both, or neither.")
    if args.fixed is None:
        return None
    labels = args.fixed.replace(",", " ").split()
    if args.fixed.strip().lower() == _ABSENT:
        labels = [finding.label for finding in preview.absent]
        if not labels:
            return None
    return Closing(labels, args.assessor, args.self_review)


def _offer_repeats(preview: Preview) -> None:
    for item in preview.items:
        if item.resembles and not (item.repeats or item.dropped):
            known = preview.review.finding(item.resembles)
            question = f"'{item.candidate.title}' {preview.fate(item)}, '{known.title}'. Attach it?"
            if agrees(question):
                preview.attach(item, known.label)
