"""Each kind of tampering is caught, and each honest oddity verifies."""

import json

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from rereview.commands.receipts.report import report_reply
from rereview.workspace.receipts.reading import audit_key, audit_key_path
from rereview_core.canonical import canonical_json
from rereview_core.errors import BadInput, NotFound
from rereview_core.receipts import layout
from rereview_core.receipts.bindings import digest
from rereview_core.receipts.checks import Pins, ReceiptFiles
from rereview_core.receipts.envelope import sign_receipt
from rereview_core.receipts.inputs import Presented
from rereview_core.receipts.ruleset import parse_ruleset
from rereview_core.receipts.spine import anchoring_row, head_bytes, row_bytes
from rereview_core.receipts.spine_audit import SpineAudit
from rereview_core.receipts.verification import verify_chain
from tests.receipt_support import (
    DIFF,
    ISSUE,
    KEY,
    OTHER_KEY,
    OTHER_PR,
    PLAN,
    PR,
    RULES,
    Folder,
    codes,
    edit_json,
    outcome,
    review_binding,
)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def plant(folder, binding, key=KEY):
    """Sign and anchor any object, as someone without the audit key can."""
    rows = folder.rows.read_bytes().splitlines()
    row = anchoring_row(binding, json.loads(rows[-1])["entry_hash"])
    folder.rows.write_bytes(folder.rows.read_bytes() + row_bytes(row, None))
    folder.head.write_bytes(head_bytes(len(rows) + 1, row["entry_hash"], None))
    receipt = sign_receipt(binding, key, row["entry_hash"])
    (folder.path / row["artifact_path"]).write_bytes(receipt.as_bytes())
    audit_key_path().unlink(missing_ok=True)


def test_an_honest_chain_proves_all_that_was_presented(folder):
    last = folder.emit_chain(journal_head="abc")[-1]
    report = folder.verify(
        True, ["key.pub"], last.anchor, rules=RULES, plan=PLAN, journal_head="abc"
    )
    assert {check.outcome for _, check in report.every_check()} == {"proved"}
    assert [one.number for one in report.passes] == [1, 2, 3]


def test_says_what_it_could_not_prove(folder):
    folder.emit()
    audit_key_path().unlink()
    report = folder.verify()
    open_questions = {c.name for _, c in report.every_check() if c.outcome == "unproved"}
    assert report.verified
    assert open_questions == {"signer", "HMAC tags", "completeness", "plan", "tool calls"}


def test_no_single_changed_byte_verifies(folder):
    """Every byte of two receipts, their spine and its head, each changed in several ways."""
    folder.emit_chain(2)
    paths = [layout.receipt_path(PR, 1), layout.receipt_path(PR, 2)]
    honest = {path: (folder.path / path).read_bytes() for path in paths}
    honest |= {"rows": folder.rows.read_bytes(), "head": folder.head.read_bytes()}
    key = audit_key()

    def verifies(files):
        *lines, rest = files["rows"].split(b"\n")
        lines = [line + b"\n" for line in lines] + [rest] * bool(rest)
        audit = SpineAudit(lines, files["head"], layout.receipt_stem(PR), key)
        return verify_chain(ReceiptFiles(files, audit), Presented(PR, ISSUE, DIFF), Pins()).verified

    assert verifies(honest)
    for name, data in honest.items():
        for at, byte in enumerate(data):
            for other in {byte ^ 0x20, (byte + 1) % 256, b" \n\r\0\xff"[at % 5]} - {byte}:
                changed = data[:at] + bytes([other]) + data[at + 1 :]
                assert not verifies(honest | {name: changed}), (name, at, other)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"verdict": "request_changes"}, "bad-signature"),
        ({"approved_by": "reviewer"}, "bad-signature"),
        ({"pass_index": 0}, "bad-signature"),
        ({"v": 2}, "bad-signature"),
        ({"findings": []}, "bad-signature"),
        ({"signature": ""}, "malformed"),
        ({"signature": None}, "malformed"),
        ({"signer_public_key_pem": "x"}, "malformed"),
        ({"journal_entry_hash": "sha256:" + "0" * 64}, "not-anchored"),
    ],
)
def test_an_edited_receipt_fails(folder, changes, code):
    folder.emit()
    edit_json(folder.receipt(), **changes)
    assert code in codes(folder.verify())


@pytest.mark.parametrize(
    "data", [b"", b"[]", b"{", b"\xff\xfe\x00", b"[" * 100_000, b'{"v":NaN}', b'{"v":1e999}']
)
def test_a_damaged_receipt_is_a_mismatch_not_an_absent_one(folder, data):
    folder.emit()
    folder.receipt().write_bytes(data)
    assert codes(folder.verify()) == {"malformed"}


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a\ud800\0-p1"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=3,
)


def test_no_value_in_any_field_breaks_the_verifier(folder):
    honest = folder.emit_chain(1)[0].as_json()

    @given(st.dictionaries(st.sampled_from([*honest, "finding_hash"]), JSON, min_size=1))
    @example({"findings": json.loads("[" * 400 + "]" * 400)})
    def check(changes):
        assume(json.dumps(honest | changes) != json.dumps(honest))
        folder.receipt(1).write_text(json.dumps(honest | changes))
        reply = report_reply(folder.verify(True, rules=RULES))
        assert reply.exit_code == 2 and json.dumps(reply.data, indent=2)

    check()


def test_a_second_key_of_the_same_name_fails(folder):
    folder.emit(verdict="request_changes")
    folder.receipt().write_bytes(b'{"verdict":"approve",' + folder.receipt().read_bytes()[1:])
    assert codes(folder.verify()) == {"malformed"}


def test_a_receipt_counts_only_where_it_was_signed_for(folder):
    folder.emit_chain(2)
    folder.receipt(0).write_bytes(folder.receipt(1).read_bytes())
    folder.receipt(1, OTHER_PR).write_bytes(folder.receipt(1).read_bytes())
    assert "wrong-subject" in codes(folder.verify())
    assert "wrong-subject" in codes(folder.verify(True, pr_url=OTHER_PR))


@pytest.mark.parametrize("removed", [[1], [2], [3], [2, 3], [1, 2, 3]])
def test_removed_passes_are_missed(folder, removed):
    folder.emit_chain()
    for number in removed:
        folder.receipt(number).unlink()
    assert codes(folder.verify(True)) == {"receipt-missing"}


def test_cutting_the_spine_shows_in_the_head_then_the_tag_then_the_expected_head(folder):
    _, second, last = folder.emit_chain()
    folder.receipt(3).unlink()
    folder.rows.write_bytes(b"".join(folder.rows.read_bytes().splitlines(True)[:2]))
    assert codes(folder.verify(True)) == {"spine-cut"}
    folder.head.unlink()
    assert codes(folder.verify(True)) == {"spine-cut"}
    folder.head.write_bytes(head_bytes(2, second.anchor, None))
    assert codes(folder.verify(True)) == {"bad-tag"}
    audit_key_path().unlink()
    assert folder.verify(True).verified
    assert codes(folder.verify(True, expect_head=last.anchor)) == {"head-differs"}


def test_the_expected_head_may_be_short_and_followed_by_other_pull_requests(folder):
    first, _, last = folder.emit_chain()
    folder.emit(OTHER_PR)
    assert folder.verify(True, expect_head=last.anchor[7:19].upper()).verified
    assert codes(folder.verify(True, expect_head=first.anchor)) == {"head-differs"}
    with pytest.raises(BadInput):
        folder.verify(True, expect_head="")


@pytest.mark.parametrize("order", [(1, 0, 2), (0, 2), (0, 1, 1, 2), (1, 2)])
def test_rows_moved_dropped_or_doubled_fail(folder, order):
    for pr in (OTHER_PR, OTHER_PR, PR):
        folder.emit(pr)
    rows = folder.rows.read_bytes().splitlines(True)
    folder.rows.write_bytes(b"".join(rows[at] for at in order))
    assert "spine-broken" in codes(folder.verify())


@pytest.mark.parametrize("field", [b'"note":"x",', b'"model":"x",'])
def test_a_field_added_to_a_row_fails(folder, field):
    folder.emit()
    folder.rows.write_bytes(b"{" + field + folder.rows.read_bytes()[1:])
    assert "spine-broken" in codes(folder.verify())


def test_an_older_receipt_cannot_be_put_back_or_anchored_anew(folder):
    approval = folder.emit()
    folder.emit(verdict="request_changes")
    folder.receipt().write_bytes(approval.as_bytes())
    assert codes(folder.verify()) == {"stale"}
    plant(folder, approval.binding)
    assert codes(folder.verify()) == {"stale"}


def test_an_old_first_pass_anchored_anew_is_no_rerun(folder):
    first = folder.emit_chain()[0]
    plant(folder, first.binding)
    assert codes(folder.verify(True)) == {"stale"}


def test_a_chain_has_one_issue_one_ruleset_and_whole_links(folder):
    first = folder.emit_pass(1)
    second = folder.emit_pass(2, first, ruleset_digest=parse_ruleset("").digest)
    assert codes(folder.verify(True)) == {"rules-differ"}
    folder.emit_pass(2, first, issue_hash=digest(b"another"))
    assert codes(folder.verify(True)) == {"issue-differs"}
    folder.emit_pass(2, second)
    assert codes(folder.verify(True)) == {"broken-link"}


def test_a_pass_beyond_the_end_must_be_an_intact_leftover(folder):
    folder.emit_chain(3)
    folder.emit_chain(2)
    report = folder.verify(True)
    assert report.verified and len(report.passes) == 2
    assert "3 earlier passes" in report.notes[0]
    folder.receipt(4).write_bytes(folder.receipt(3).read_bytes())
    assert "not-anchored" in codes(folder.verify(True))


def test_a_row_that_claims_a_huge_pass_fails_at_once(folder):
    folder.emit_pass(999_999_999)
    assert "receipt-missing" in codes(folder.verify(True))


def test_another_signer_fails_only_against_a_pin(folder):
    folder.emit_pass(2, folder.emit_pass(1, key=OTHER_KEY))
    assert "2 different keys" in folder.verify(True).notes[0]
    assert codes(folder.verify(True, ["key.pub"])) == {"untrusted-signer"}


def test_tags_of_another_machine_are_unchecked_unless_a_key_was_named(folder, monkeypatch):
    folder.emit()
    audit_key_path().write_text("f" * 64)
    assert outcome(folder.verify(), "HMAC tags") == "unproved"
    monkeypatch.setenv("BERNSTEIN_AUDIT_KEY_PATH", str(audit_key_path()))
    assert codes(folder.verify()) == {"other-tag-key"}


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(b"\n"),
        lambda data: data + b"\n\n",
    ],
)
def test_files_saved_again_by_an_editor_still_verify(folder, resave):
    folder.emit_chain(2)
    folder.receipt(1).write_text(json.dumps(json.loads(folder.receipt(1).read_bytes()), indent=2))
    for path in (folder.rows, folder.head, folder.receipt(1), folder.receipt(2)):
        path.write_bytes(resave(path.read_bytes()))
    assert folder.verify(True).verified
    folder.emit()
    assert folder.verify(True).verified and folder.verify().verified


def test_older_and_wider_bindings_verify_and_a_newer_format_is_named(folder):
    folder.emit(OTHER_PR)
    binding = review_binding().at(5)
    del binding["resolution_hash"]
    plant(folder, binding | {"signed_extra": 2**70})
    assert folder.verify().verified
    plant(folder, binding | {"v": 2, "timestamp": 6})
    with pytest.raises(BadInput, match="newer format"):
        folder.verify()


def test_version_1_rows_trace_fields_and_other_artefacts_share_a_spine(folder):
    anchor = folder.emit().anchor
    core = {"actor": 'a"b\\', "artifact_path": ".sdd/reviews/approvals/é", "content_hash": "c"}
    core |= {"model": "m", "prev_hash": anchor, "step_id": "", "timestamp": 1}
    core |= {"traceparent": "00-1", "tracestate": "a=b", "baggage": "k=v"}
    row = core | {"entry_hash": digest(canonical_json(core)), "v": 1}
    row["hmac"] = audit_key().tag(canonical_json(row), 1)
    folder.rows.write_bytes(folder.rows.read_bytes() + canonical_json(row) + b"\n")
    folder.emit()
    assert outcome(report := folder.verify(), "HMAC tags") == "proved" and report.verified
    assert len(folder.rows.read_bytes().splitlines()) == 3


def test_an_issue_may_have_any_line_ending_and_a_diff_may_not(folder):
    crlf = ISSUE.replace("\n", "\r\n")
    folder.emit()
    assert folder.verify(issue=crlf).verified
    assert "byte order mark" in folder.verify(issue="\ufeff" + ISSUE).failure.reason
    assert "line endings" in folder.verify(diff=DIFF.replace(b"\n", b"\r\n")).failure.reason
    folder.emit(issue_hash=digest(crlf.encode()))
    assert folder.verify(issue=crlf).verified


def test_a_diff_that_was_cut_before_hashing_does_not_vouch_for_the_rest(folder):
    folder.emit(diff_hash=digest(b"x" * 12_000 + b"\n... (truncated)"))
    assert "first 12,000 characters" in folder.verify(diff=b"x" * 13_000).failure.reason


def test_a_plan_or_journal_that_is_presented_must_be_the_bound_one(folder):
    folder.emit()
    report = folder.verify(plan="another", journal_head="abc")
    assert codes(report) == {"plan-differs", "journal-differs"}


def test_an_absent_receipt_points_at_the_other_kind(folder):
    folder.emit_chain(1)
    folder.emit(OTHER_PR)
    with pytest.raises(NotFound, match="add --chain"):
        folder.verify()
    with pytest.raises(NotFound, match="leave out --chain"):
        folder.verify(True, pr_url=OTHER_PR)
