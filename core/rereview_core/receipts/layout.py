"""Where receipts and spines lie, as paths from the folder that holds `.sdd/`."""

import re

from rereview_core.canonical import sha256_hex

REVIEW_SPINE = ".sdd/lineage/reviews"
AUTOFIX_SPINE = ".sdd/lineage/review-autofix"
REVIEW_RECEIPTS = ".sdd/reviews/receipts"
AUTOFIX_RECEIPTS = ".sdd/reviews/autofix"
PRIVATE_KEY = ".sdd/identity/review-identity-key.pem"
PUBLIC_KEY = ".sdd/identity/review-identity-public.pem"
RECORDS = "rounds"
# What was reviewed, as a bundle holds it.
ISSUE, DIFF, RULES, PLAN = "issue.md", "pr.diff", "rules.md", "plan.md"
# How the URL of a review with no pull request starts.
STAND_IN_URL = "rereview://review/"
ROWS, HEAD, LOCK = "spine.jsonl", "spine.head", ".spine.lock"


def receipt_stem(pr_url: str) -> str:
    """How the path of each of a pull request's receipts starts."""
    return f"{REVIEW_RECEIPTS}/{sha256_hex(pr_url.encode('utf-8', 'surrogatepass'))}"


def receipt_path(pr_url: str, pass_index: int = 0) -> str:
    """Pass 0 is the single receipt, which belongs to no chain."""
    return receipt_stem(pr_url) + (f"-p{pass_index}.json" if pass_index else ".json")


def pass_of(path: str) -> int:
    match = re.search(r"-p([1-9][0-9]{0,8})\.json\Z", path)
    return int(match[1]) if match else 0


def autofix_path(finding_hash: str) -> str:
    return f"{AUTOFIX_RECEIPTS}/{finding_hash.replace(':', '_')}.json"


def record_path(pass_index: int) -> str:
    return f"{RECORDS}/pass-{pass_index}.json"
