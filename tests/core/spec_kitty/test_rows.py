import json
import random

import pytest

from rereview_core.spec_kitty.documents import brief_title, read_record
from rereview_core.spec_kitty.packages import quick_summary, read_package
from rereview_core.spec_kitty.rows import read_log
from tests.commands.spec_kitty.missions import record, row

WALK = ["genesis", "planned", "claimed", "doing", "for_review", "in_review"]
TO_REVIEW = [row(n, *WALK[n : n + 2]) for n in range(5)]
MIGRATION = {"actor": "migration:backfill"}


def text_of(rows):
    return "".join(f"{json.dumps(r)}\n" for r in rows)


def lane_after(*rows):
    log = read_log(text_of([*TO_REVIEW, *rows]).encode())
    assert not log.bad_lines
    return read_package("m", "WP01", "", log.rows["WP01"]).lane


def at(number):
    return row(number, "", "")["at"]


@pytest.mark.parametrize(
    ("rows", "lane"),
    [
        ([row(7, "approved", "done"), row(6, "in_review", "approved")], "done"),
        ([row(6, "in_review", "planned"), row(7, "in_review", "approved", at=at(6))], "planned"),
        ([row(6, "in_review", "approved"), row(7, "in_review", "planned")], "planned"),
        ([row(6, "planned", "claimed")], "in_review"),
        ([row(6, "planned", "claimed", force=True)], "claimed"),
        ([row(6, "in_review", "approved"), row(6, "approved", "done")], "approved"),
        ([row(6, "approved", "done"), row(7, "in_review", "approved")], "done"),
        (
            [row(6, "in_review", "doing", **MIGRATION), row(7, "for_review", "in_review")],
            "in_review",
        ),
        ([row(6, "in_review", "done"), row(7, "in_review", "planned", **MIGRATION)], "done"),
    ],
)
def test_races_and_skewed_clocks_end_in_spec_kittys_lane(rows, lane):
    assert lane_after(*rows) == lane


def test_rows_that_move_no_lane_are_passed_over():
    note = {"kind": "annotation", "wp_id": "WP01", "at": at(9), "delta": {"agent": "reviewer-2"}}
    others = [{"event_type": "WPCreated"}, {"type": "RetrospectiveRun"}, note]
    assert lane_after(*others, {"event_name": "retrospective.done"}) == "in_review"
    assert read_log(text_of(others).encode()).holders == {"WP01": "reviewer-2"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_reads_the_same_however_it_was_saved(encoding):
    text = text_of(TO_REVIEW)
    assert read_log(text.replace("\n", "\r\n").encode(encoding)) == read_log(text.encode())


def test_a_log_in_utf_16_without_a_mark_is_reported_as_that():
    log = read_log(text_of(TO_REVIEW).encode("utf-16-be"))
    assert not log.rows and "UTF-16 without a byte order mark" in log.bad_lines[0][1]


def test_a_damaged_line_never_costs_another():
    chance = random.Random(6)
    junk = [
        None,
        0,
        -1.5,
        True,
        "",
        "\0",
        "WP1",
        "9999-99",
        "0001-01-01",
        [],
        [[]],
        {},
        {"tool": 1},
    ]
    keys = [*TO_REVIEW[0], "kind", "delta", "type", "review_result", "evidence", "policy_metadata"]
    good = [json.dumps(r).encode() for r in TO_REVIEW]
    for _ in range(3_000):
        fields = row(9, "in_review", "planned", "WP02")
        fields |= {chance.choice(keys): chance.choice(junk) for _ in range(chance.randrange(4))}
        line = bytearray(json.dumps(fields).encode())
        for _ in range(chance.randrange(3)):
            start = chance.randrange(len(line))
            line[start : start + chance.randrange(9)] = chance.choice(
                [b"", b"\xff", b"\0", b'"', b"[" * 2_000, b"\\ud800", b"{"]
            )
        place = chance.randrange(len(good) + 1)
        log = read_log(b"\n".join([*good[:place], line, *good[place:]]))
        assert {number for number, _ in log.bad_lines} <= {place + 1}
        assert [r.id for r in log.rows["WP01"]] == [r["event_id"] for r in TO_REVIEW]
        for package, rows in log.rows.items():
            assert quick_summary(read_package("m", package, "", rows)).updated >= 0


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("\n", "\r\n", ""),
        ("cycle_number: 1", "cycle_number: 0", "cycle_number"),
        ("'2026-03-02T09:00:00Z'", "2026-03-02T09:00:00Z", "reviewed_at"),
        ("affected_files: []", "affected_files: [a.py]", "affected_files"),
        ("wp_id: WP01", "wp_id: WP01\nwp_id: WP01", "twice"),
        ("affected_files: []", "affected_files: " + "[" * 600, "YAML"),
        ("affected_files: []", "affected_files: " + "[" * 100_000, "YAML"),
        ("---\naffected", "\ufeff---\naffected", "byte order mark"),
        ("Cap it.", "\0 Cap it.", "UTF-8"),
        ("---\naffected", "affected", "no front matter"),
    ],
    ids=lambda value: value[:24],
)
def test_a_record_that_spec_kitty_refuses_keeps_its_text(old, new, fault):
    found = read_record(record("Cap it.").replace(old, new).encode())
    assert found.body.endswith("Cap it.")
    assert fault in found.fault and bool(found.fault) == bool(fault)


@pytest.mark.parametrize(
    "title", ["It's one", "'It''s one'", '"It\\u0027s one"', "It's\n  one", ">\n  It's one"]
)
def test_titles_are_read_as_yaml_would(title):
    assert brief_title(f"---\ntitle: {title}\nother: 1\n---\nBody") == "It's one"
