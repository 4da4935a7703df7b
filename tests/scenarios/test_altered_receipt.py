from rereview.scenarios.playing import played
from rereview.scenarios.script import find_scenario


def test_the_honest_bundle_verifies_and_each_forgery_fails_for_its_own_reason():
    with played(find_scenario("altered-receipt")) as (_, steps):
        honest, *forged = (step.lines[-1] for step in steps[-4:])
    assert honest.text.startswith("✓ Verified: request_changes")
    assert [(line.kind, line.text.partition(":")[0]) for line in forged] == [
        ("alarm", f"✗ Mismatch, {check}") for check in ("signature", "signer", "receipt")
    ]
