"""What Bernstein offers only as a library. Run by its own Python: JSON arguments in, JSON out."""

import json
import sys
from pathlib import Path

from bernstein.core.quality.review_pipeline.ruleset import parse_ruleset
from bernstein.core.review import receipt
from bernstein.core.security.audit import load_or_create_audit_key


def folder():
    root = Path.cwd()
    return {
        "workdir": root,
        "lineage_root": root / ".sdd/lineage",
        "hmac_key": load_or_create_audit_key(),
    }


def emit_chain(pr_url, finding, passes):
    private, public = receipt.load_or_create_review_identity(Path(".sdd/identity"))
    anchor = ""
    for number in range(1, passes + 1):
        anchor = receipt.emit_review_receipt(
            **folder(),
            private_key_pem=private,
            public_key_pem=public,
            pr_url=pr_url,
            repo="acme/widgets",
            issue_body=Path("issue.md").read_text(),
            plan="",
            journal_head="",
            diff=Path("pr.diff").read_bytes(),
            findings=(receipt.Finding(**finding),),
            verdict="request_changes",
            task_id="",
            timestamp=1_800_000_000 + number,
            pass_index=number,
            ruleset_digest=parse_ruleset(Path("rules.md").read_text()).digest,
            prev_entry_hash=anchor,
        ).journal_entry_hash
    return anchor


def verify_autofix(finding):
    # On some Pythons the result class cannot be built, so take the fields that it is given.
    receipt.AutofixVerifyResult = lambda **fields: fields
    result = receipt.verify_autofix_receipt(**folder(), finding=receipt.Finding(**finding))
    return {"ok": result["ok"], "reason": result["reason"]}


def digests(texts):
    return [parse_ruleset(text).digest for text in texts]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](**json.load(sys.stdin))))
