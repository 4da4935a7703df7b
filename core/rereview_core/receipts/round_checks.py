"""Checking a round's record against its receipt, and announcing what it admits."""

from rereview_core.canonical import Json
from rereview_core.receipts.bindings import NO_RESOLUTION, digest
from rereview_core.receipts.layout import record_path
from rereview_core.receipts.report import ReceiptCheck, failed, proved
from rereview_core.receipts.stored_json import read_object
from rereview_core.text import first_few, listed

RECORD_FORMAT = 1
# Starts the signed `task_id` of a receipt that has a record, so that removing the record shows.
TASK_PREFIX = "rereview:"

_FILES_NAMED = 10


def check_record(binding: Json, record: bytes | None) -> list[ReceiptCheck]:
    bound = binding.get("resolution_hash")
    if not str(binding.get("task_id")).startswith(TASK_PREFIX) or bound == NO_RESOLUTION:
        return []
    name, path = "round record", record_path(binding.get("pass_index", 0))
    if record is None:
        return [failed(name, "record-missing", f"{path} was removed")]
    if digest(record) != bound:
        return [failed(name, "record-differs", f"{path} was changed after it was signed")]
    return [proved(name, "every assessment, assessor and piece of evidence is as signed")]


def record_notes(number: int, binding: Json, record: bytes | None) -> list[str]:
    if record is None or digest(record) != binding.get("resolution_hash"):
        return []
    try:
        fields = read_object(record)
        if fields["v"] == RECORD_FORMAT:
            return _admissions(number, fields)
    except (ValueError, KeyError, TypeError):
        pass  # Signed as it is, but not in a shape that this release knows: say so below.
    return [f"The record of pass {number} is in a format that this release cannot read."]


def _admissions(number: int, record: Json) -> list[str]:
    notes = []
    if follows := record["follows"]:
        notes.append(
            f"This is a new chain, because the {listed(follows['changed'])} changed. The one "
            f"before ended with pass {follows['pass']} ({follows['verdict']}), {follows['anchor']}."
        )
    notes += [
        f"Pass {number} holds a self-review by {entry['by']}: {entry['reason']}"
        for entry in record["self_reviews"]
    ]
    notes += [
        f"Before pass {number}, {entry['by']} forced the review to {entry['lane']} (an override)."
        for entry in record["overrides"]
    ]
    if files := [f"{entry['path']} ({entry['reason']})" for entry in record["not_reviewed"]]:
        notes.append(f"Not reviewed in pass {number}: {first_few(files, _FILES_NAMED)}.")
    return notes
