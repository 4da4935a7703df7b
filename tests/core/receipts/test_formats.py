"""Keys, rulesets, journals and tags, each against an independent statement of its format."""

import hashlib
import hmac

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from hypothesis import given
from hypothesis import strategies as st

from rereview_core.errors import BadInput
from rereview_core.receipts.allowed_signers import parse_signers, signer_line, signers_in_key_file
from rereview_core.receipts.bindings import NO_RESOLUTION, digest, parse_finding
from rereview_core.receipts.journal import journal_head
from rereview_core.receipts.public_keys import keys_in, to_openssh, to_pem
from rereview_core.receipts.ruleset import parse_ruleset
from rereview_core.receipts.tags import TagKey
from tests.receipt_support import KEY, OTHER_KEY, review_binding

NOW = "20270101120000"
SSH = to_openssh(KEY.public)


def written_by_cryptography(key):
    pem = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    ssh = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    return key.public_bytes(*pem).decode(), key.public_bytes(*ssh).decode()


def test_keys_are_written_and_read_as_other_tools_do():
    pem, ssh = written_by_cryptography(ed25519.Ed25519PublicKey.from_public_bytes(KEY.public))
    assert (to_pem(KEY.public), SSH) == (pem, ssh)
    for text in (pem, f"{ssh} a comment\n", f"# team\nreviewer {ssh}\n"):
        assert [signer.key for signer in signers_in_key_file(text, "f", NOW)] == [KEY.public]
    assert keys_in(pem + to_pem(OTHER_KEY.public), "f") == [KEY.public, OTHER_KEY.public]


def test_other_files_are_not_taken_for_keys():
    others = written_by_cryptography(ec.generate_private_key(ec.SECP256R1()).public_key())
    for text in (*others, "", SSH[:-4], "-----BEGIN PRIVATE KEY-----\n"):
        with pytest.raises(BadInput):
            signers_in_key_file(text, "f", NOW)


@pytest.mark.parametrize(
    ("options", "admitted"),
    [
        ('namespaces="git,rereview"', True),
        ('namespaces="re*"', True),
        ('valid-after="20260101",VALID-BEFORE="202701011201Z"', True),
        ('valid-before="20990101UTC"', True),
        ('valid-after="20200101120000utc",valid-before="209901012359z"', True),
        ('namespaces="git"', False),
        ('namespaces="*,!rereview"', False),
        ('valid-before="20270101"', False),
        ('valid-after="20280101"', False),
        ("cert-authority", False),
    ],
)
def test_a_line_that_admits_nobody_still_pins(options, admitted):
    (signer,) = parse_signers(f"a@example.com,b {options} {SSH} note", "f", NOW)
    assert (signer.key == KEY.public, not signer.barred) == (admitted, admitted)


@pytest.mark.parametrize(
    "line",
    [
        "reviewer",
        SSH,
        f"a odd {SSH}",
        f"a {SSH[:-3]}",
        f'a valid-before="20993101" {SSH}',
        "=======",
    ],
)
def test_a_bad_line_is_named_admits_nobody_and_stops_no_other(line):
    bad, good = parse_signers(f"# team\n{line}\nb {SSH}", "f", NOW)
    assert bad.barred and bad.key != KEY.public and bad.fault.startswith("f, line 2")
    assert (good.key, good.fault) == (KEY.public, "")


def test_a_name_cannot_add_a_line_of_its_own():
    assert parse_signers(signer_line("the ci", KEY.public), "f", NOW)[0].name == "the ci"
    with pytest.raises(BadInput):
        signer_line(f"a {SSH}\nb", KEY.public)


def test_the_digest_covers_only_bullets_under_raise_and_guard():
    text = "Intro\n## RAISE these\n* b\n- a\n  more\n    - deep\n1. n\n- a\n# Guard\n+ c \n# X\n- d"
    ruleset = parse_ruleset(text)
    assert ruleset.digest == digest(b'{"guard":["c"],"raise":["a","b"],"v":1}')
    assert [gap.line for gap in ruleset.uncovered] == [1, 5, 6, 7, 12]
    assert ruleset.gap_summary().endswith("not lines 1, 5, 6, 7 and 12")


def test_the_chain_fields_stay_out_of_a_binding_while_unset():
    assert not {"pass_index", "ruleset_digest", "prev_entry_hash"} & review_binding().at(1).keys()
    assert NO_RESOLUTION.startswith("sha256:912abcebddc909bb")


def test_the_journal_head_is_the_documented_chain():
    head = hashlib.sha256(b"rereview:journal:v1").hexdigest()
    for entry in ('{"tool": "é\u2028"}', "[1.50]"):
        head = hashlib.sha256(f"{head}\n{entry}".encode()).hexdigest()
    assert journal_head('{"tool": "é\u2028"}\r\n\n  [1.50]', "j") == head
    assert journal_head('[1.50]\n{"tool": "é\u2028"}\n', "j") != head


@pytest.mark.parametrize("text", ["", "{}\nnot json", "[" * 100_000])
def test_a_journal_must_be_json_lines(text):
    with pytest.raises(BadInput):
        journal_head(text, "j")


@pytest.mark.parametrize("text", ["[]", "{", '{"rule":"r","path":"p","line":"1","summary":"s"}'])
def test_a_finding_needs_its_four_fields(text):
    with pytest.raises(BadInput):
        parse_finding(text, "f")


@given(st.binary(min_size=1, max_size=100), st.binary(max_size=200))
def test_tags_are_hmac_under_the_master_or_the_derived_key(master, message):
    derived = HKDF(hashes.SHA256(), 32, None, b"lineage").derive(master)
    for version, key in ((1, master), (2, derived)):
        assert (
            TagKey(master, "k").tag(message, version) == hmac.digest(key, message, "sha256").hex()
        )
