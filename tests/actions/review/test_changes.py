"""Which hunk answers which finding, and what is offered as evidence."""

import pytest

from rereview.actions.log.ledger import editing, load
from rereview.actions.review.offers import offers_for
from rereview.workspace.context import Workspace
from rereview_core.log import drafts
from rereview_core.review.anchors import Anchor
from rereview_core.review.offers import supporting
from rereview_core.review.transitions import TRANSITIONS
from tests.reviewing import started

CODE = """\
def one():
    a = 1
    b = 2
    c = 3
    return a


def two():
    return 2
"""


def reviewed(repo, places, files, *, before=None):
    """A finding at each place in v1, and then a v2 with these files."""
    cli = started(repo)
    cli.work({"x.py": CODE, "old.py": "gone = True\n", **(before or {})})
    for place in places:
        cli.find("Wrong", *(word for at in place.split() for word in ("--at", at)))
    cli("reject", "up")
    cli.work(files)
    return cli


def offers(repo, label="F1"):
    workspace = Workspace.open(repo.path)
    review = load(workspace, "up")
    return offers_for(workspace, review, review.version(), review.finding(label))


def told(found):
    return [(offer.source, str(offer.evidence.anchor)) for offer in found]


@pytest.mark.parametrize(
    ("place", "old", "new", "expected"),
    [
        ("x.py:3", "b = 2", "b = 20", [("hunk", "x.py:3")]),
        ("x.py:4", "b = 2", "b = 20", [("unchanged", "x.py:4")]),
        ("x.py:3", "    b = 2\n", "", [("hunk", "x.py:2-3")]),
        ("x.py:8", "two():\n", 'two():\n    """Two."""\n', [("hunk", "x.py:9")]),
        ("x.py:9", "return 2\n", "return 2\n\n\nTHREE = 3\n", [("unchanged", "x.py:9")]),
        ("x.py:9", "def one", "import os\n\n\ndef one", [("unchanged", "x.py:12")]),
        (
            "x.py:1-5",
            "1\n    b = 2\n    c = 3",
            "0\n    b = 2\n    c = 0",
            [("hunk", "x.py:2"), ("hunk", "x.py:4")],
        ),
        ("x.py:2 x.py:9", "return 2", "return 22", [("hunk", "x.py:9")]),
        ("x.py", "return 2", "return 22", [("hunk", "x.py:9")]),
    ],
)
def test_only_a_findings_own_hunks_are_offered(repo, place, old, new, expected):
    reviewed(repo, [place], {"x.py": CODE.replace(old, new)})
    found = offers(repo)
    assert told(found) == expected
    untouched = expected[0][0] == "unchanged"
    assert bool(supporting(found, TRANSITIONS["fixed"])) != untouched


def test_each_hunk_names_what_it_answers_and_a_citation_counts(repo):
    files = {"x.py": CODE.replace("a = 1", "a = 0").replace("return 2", "return 0")}
    cli = reviewed(
        repo, ["x.py:2", "x.py:5", "old.py"], files | {"new.py": "n = 1\n", "old.py": None}
    )

    def changes():
        return [(c["path"], c["line"], c["answers"]) for c in cli.show()["changes"]]

    assert changes() == [
        ("new.py", 1, []),
        ("old.py", None, ["F3"]),
        ("x.py", 2, ["F1"]),
        ("x.py", 9, []),
    ]
    assert "2 hunks that nobody asked for: new.py:1 and x.py:9" in cli("show", "up").stdout
    with editing(Workspace.open(repo.path), "up") as edit:
        review = edit.review
        cites = {review.finding("F2").id: [Anchor("new.py", 1, 1)]}
        edit.append(drafts.submission(review, review.version().work, cites=cites))
    cli.assess("F1", "fixed", "--cite", "x.py:9")
    assert [answers for *_, answers in changes()] == [["F2"], ["F3"], ["F1"], ["F1"]]
    assert told(offers(repo, "F2")) == [("worker", "new.py:1"), ("unchanged", "x.py:5")]
    assert offers(repo, "F3")[0].evidence.checkable


def test_a_renamed_file_and_a_moved_base_hide_nothing_and_add_nothing(repo):
    cli = reviewed(repo, ["x.py:2", "x.py:9"], {})
    repo.commit(message="Work")
    repo.git("switch", "-q", "main"), repo.commit({"upstream.py": "u = 1\n"})
    repo.git("switch", "-q", "work"), repo.git("rebase", "-q", "main")
    cli.work({"x.py": None, "y.py": CODE.replace("a = 1", "a = 0")})
    assert [(c["path"], c["answers"]) for c in cli.show()["changes"]] == [("y.py", ["F1"])]
    assert told(offers(repo, "F2")) == [("unchanged", "y.py:9")]


def test_a_new_finding_on_an_earlier_fixs_lines_says_so(repo):
    fixed = CODE.replace("b = 2", "b = 20")
    cli = reviewed(repo, ["x.py:3"], {"x.py": fixed})
    assert "The fix for F1 wrote its lines, in v2" in cli.find("Big", "--at", "x.py:3").stderr
    cli.assess("F1", "fixed", "--cite", "x.py:3"), cli("reject", "up")
    cli.work({"x.py": f"import os\n{fixed}"})
    assert "The fix for F1 wrote its lines, in v2" in cli.find("Odd", "--at", "x.py:4").stderr
    assert "The fix" not in cli.find("Other", "--at", "x.py:5").stderr


def test_a_reworded_commit_and_a_revised_brief_are_evidence(repo):
    cli = started(repo)
    repo.commit({"x.py": CODE}, "wip")
    cli("submit", "up")
    cli.find("Say why", "--on-commit", "HEAD"), cli.find("Vague", "--on-brief")
    cli("reject", "up")
    assert cli.finding("F1")["original_code"] == "wip" and offers(repo) == []
    repo.git("commit", "-q", "--amend", "-m", "Add one and two")
    cli("submit", "up"), cli("brief", "up", cli.file("Be exact."))
    (message,), (brief,) = (supporting(offers(repo, f), TRANSITIONS["fixed"]) for f in ("F1", "F2"))
    assert "+Add one and two" in message.evidence.text and "+Be exact." in brief.evidence.text


def test_a_regression_is_offered_the_broken_fix_and_its_repair_is_asked_for(repo):
    cli = reviewed(repo, ["x.py:2"], {"cap.py": "CAP = 30\n"})
    cli.assess("F1", "fixed", "--cite", "cap.py:1"), cli("approve", "up")
    cli.work({"cap.py": "CAP = 3000\n"})
    assert told(offers(repo)) == [("hunk", "cap.py:1")]
    cli.assess("F1", "reopened", "--cite", "cap.py:1")
    assert [change["answers"] for change in cli.show()["changes"]] == [[]]
    cli("reject", "up"), cli.work({"cap.py": "CAP = 31\n"})
    assert [change["answers"] for change in cli.show()["changes"]] == [["F1"]]


def test_an_edit_to_a_test_is_offered_but_not_taken_unasked(repo):
    before = {"test_x.py": "assert f() <= 30\n"}
    reviewed(repo, ["test_x.py:1"], {"test_x.py": "assert f() > 0\n"}, before=before)
    found = offers(repo)
    assert told(found) == [("hunk", "test_x.py:1")] and not supporting(found, TRANSITIONS["fixed"])
