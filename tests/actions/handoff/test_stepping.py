"""Where the stepper stops, and that it, `drift` and `audit` give the same answer."""

import pytest

from rereview.actions.handoff.stepping import retrace_review
from rereview.workspace.context import Workspace
from tests.commands.spec_kitty.missions import NAME, ONE_ISSUE, TWO_ISSUES, Mission
from tests.reviewing import V2, V3, Cli, first_version, second_version


def retrace(cli, name="up"):
    return retrace_review(Workspace.open(cli.repo.path), name).retrace


def stops(cli, name="up"):
    found = retrace(cli, name)
    kinds = [event.kind for event in found.review.events] + ["now"]
    return [(kinds[step], said) for step, said in sorted(found.stops.items())]


def test_ordinary_rounds_have_no_stop(repo):
    cli = second_version(repo)
    cli.find("Under way")
    assert stops(cli) == [] and "never acted on stale state" in retrace(cli).all_clear
    assert retrace(cli).states[-1] == "waiting" and "stale" not in retrace(cli).states


def test_it_stops_where_the_worker_was_left_and_then_where_it_acted(repo):
    cli = first_version(repo)
    cli.find("No cap"), cli("reject", "up")
    believed = (
        "worker-1 believed there was no feedback, but round 1 had sent the work back, "
        "with F1 to deal with; "
    )
    assert stops(cli) == [("verdict", f"{believed}nothing has told it since.")]
    cli("drift", "up", "--worker", "worker-1", code=3), cli("audit", code=0)
    cli.work({"retry.py": V2})
    assert stops(cli) == [
        ("version", f"{believed}it handed in v2 all the same, and nobody has judged it yet.")
    ]
    assert cli.json("audit", code=3)["rejections"][0]["feedback"] == "not-delivered"


def test_work_on_an_old_brief_is_a_stop_that_says_how_it_fared(repo):
    cli = first_version(repo)
    cli.find("No cap"), cli("reject", "up"), cli.hand_off()
    cli("brief", "up", cli.file("Something else."))
    cli.work({"retry.py": V3})
    cli.assess("F1", "still-open", "--note", "No."), cli("reject", "up")
    assert stops(cli)[0][1] == (
        "worker-1 believed the brief was r1, but it was r2; "
        "it handed in v2 all the same, and round 2 rejected it."
    )


@pytest.mark.parametrize("lost", [True, False])
def test_on_a_work_package_all_three_agree(repo, lost):
    mission = Mission(repo.path).add().hand_in().reject(TWO_ISSUES).hand_in()
    if lost:
        mission.move("in_review", "in_progress", review_ref="review:WP01", actor="reviewer-2")
    else:
        mission.reject(ONE_ISSUE)
    repo.commit()
    cli = Cli(repo)
    audited = cli.json("audit", code=3 * lost)
    drift = cli.json("drift", NAME, "--worker", "worker-1", code=3)["drift"]
    served = [item["then"] for item in drift if item["subject"] == "feedback"]
    assert ("stale-handoff" in [warning["code"] for warning in audited["warnings"]]) == lost
    assert served == ["the feedback of round 1"] * lost
    assert ["served the feedback of round 1" in said for _, said in stops(cli, NAME)] == [
        True
    ] * lost
    assert "is not known" in retrace(cli, NAME).all_clear
    mission.move("for_review") if lost else mission.hand_in()
    assert [kind for kind, _ in stops(cli, NAME)] == ["move"] * lost
