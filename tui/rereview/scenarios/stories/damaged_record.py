"""The file that a rejection points to is deleted, garbled and edited."""

from collections.abc import Iterator

from rereview.scenarios import sample
from rereview.scenarios.openings import first_version
from rereview.scenarios.script import Scenario
from rereview.scenarios.stage import Stage
from rereview.workspace.handoff.record_files import record_file
from rereview_core.pointers import parse_pointer


def script(stage: Stage) -> Iterator[str]:
    yield from first_version(stage)

    stage.find(sample.EMPTY_RETRY, sample.LOGGED_TOKEN)
    stage.reject()
    pointer = parse_pointer(stage.review.cycles[-1].pointer or "")
    assert pointer is not None
    record = record_file(stage.reviewer.repository, pointer)
    stage.show("reviewer", "output", f"the file is {record.relative_to(stage.root)}")
    yield "You request changes. A copy of the feedback is written to a file, for other tools."

    stage.git("clean", "-fdxq")
    stage.show("worker", "command", "git clean -fdx")
    yield "A clean-up deletes that file. The desk shows it at once, in red."

    stage.hand_off()
    yield "The agent is warned, gets both findings from the log, and the file is restored."

    record.write_bytes(bytes(512))
    stage.show("worker", "deed", f"a crash leaves {record.name} full of zeros")
    stage.hand_off()
    yield "Now the file is garbled. Again there is a warning, and nothing is lost."

    record.write_text(record.read_text().replace("blocker", "note"))
    stage.show("worker", "deed", f"edits {record.name}: blocker becomes note")
    stage.hand_off()
    yield "An edit is caught as well. F1 is still a blocker, and the edited copy is kept."

    stage.hand_off()
    yield "With the file whole again, there is nothing to warn of."


SCENARIO = Scenario(
    90,
    "damaged-record",
    "The feedback file is deleted, garbled and edited",
    script,
    "The file is only a copy. The signed log has the feedback, and any damage is announced.",
)
