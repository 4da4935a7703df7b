"""`trust`: this install's key, and the signers that are pinned."""

import argparse
import os
from pathlib import Path

from rereview.actions.receipts.trust import TrustChange, own_key, pin, pinned, unpin
from rereview.commands.base.parsing import examples
from rereview.commands.base.reply import Reply, Span
from rereview.results.receipts import trust_change_json, trust_json
from rereview_core.errors import BadInput
from rereview_core.receipts.allowed_signers import Signer, faults_in
from rereview_core.receipts.public_keys import fingerprint, to_openssh
from rereview_core.text import visible_line


def declare_trust(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "action", nargs="?", choices=("show", "add", "remove"), default="show", help="default: show"
    )
    add("name", metavar="NAME", nargs="?", help="the signer; to remove, a fingerprint will do")
    add("key", metavar="KEYFILE", nargs="?", help="PEM or OpenSSH public key (default: your own)")
    add("--local", action="store_true", help="change your own list, not the one that is committed")
    add("--export", choices=("openssh", "pem"), help="print only this install's public key")
    parser.epilog = examples(
        "rereview trust",
        "rereview trust --export openssh > reviewer.pub",
        "rereview trust add reviewer                  # pin this install's key",
        "rereview trust add ci ci.pub --local",
        "rereview trust remove ci --local",
    )


def do_trust(args: argparse.Namespace) -> Reply:
    if args.action == "show" and args.name is None:
        return _show(args.folder, args.export)
    if args.action == "show" or args.name is None or args.export:
        raise BadInput("usage", "Give `trust`, `trust add NAME [KEYFILE]` or `trust remove NAME`.")
    if args.action == "remove":
        return _changed("Removed", unpin(args.folder, args.name, local=args.local), args)
    name, key = args.name, args.key
    if key is None and (os.path.isfile(name) or name.endswith((".pub", ".pem")) or "/" in name):
        name, key = Path(name).stem, name  # A lone key file names its signer.
    return _changed("Pinned", pin(args.folder, name, key, local=args.local), args)


def _show(folder: Path, export: str | None) -> Reply:
    key, files = own_key(), pinned(folder)
    data = trust_json(key, files)
    if export:
        return Reply(data, data[export])
    text: list[str | Span] = [
        Span("This install's key\n", "bold"),
        f"  {fingerprint(key)}\n  {to_openssh(key)}\n",
    ]
    for path, signers in files.items():
        if signers:
            text.append(Span(f"\nPinned in {os.path.relpath(path, folder)}\n", "bold"))
            text += [f"  {_describe(s)}{' (this install)' * (s.key == key)}\n" for s in signers]
    return Reply(data, text, notices=_advice(folder))


def _changed(verb: str, change: TrustChange, args: argparse.Namespace) -> Reply:
    place = os.path.relpath(change.path, args.folder)
    lines = [f"{verb} {_describe(signer)} in {place}." for signer in change.signers]
    if lines and not args.local:
        lines.append("Reviews go by the trunk's copy, so commit it there.")
    data = trust_change_json(verb.lower(), change)
    return Reply(
        data, "\n".join(lines) or f"Already pinned in {place}.", notices=_advice(args.folder)
    )


def _advice(folder: Path) -> list[str]:
    signers = [signer for found in pinned(folder).values() for signer in found]
    if not signers:
        return ["Nobody is pinned, so any key verifies. Pin yours: `rereview trust add NAME`."]
    unpinned = own_key() not in {signer.key for signer in signers}
    advice = "Your own key is not pinned, so its receipts fail: `rereview trust add NAME`."
    return faults_in(signers) + [advice] * unpinned


def _describe(signer: Signer) -> str:
    key = f"(not accepted: {signer.barred})" if signer.barred else fingerprint(signer.key)
    return visible_line(f"{signer.name} {key}")
