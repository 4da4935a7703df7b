"""What a check can say of a finding's command."""

REGRESSED, FAILING, TEST_CHANGED = "regressed", "failing", "test-changed"
ERROR, NOT_ACCEPTED, PROVES_NOTHING, PROVEN = "error", "not-accepted", "proves-nothing", "proven"

# A finding with several commands has the first of their statuses in this order.
STATUSES = {
    REGRESSED: "the finding is closed, and its command fails",
    FAILING: "its command fails",
    TEST_CHANGED: "its command passes, but only with the changed tests",
    ERROR: "its command could not be run to its end",
    NOT_ACCEPTED: "its command has not been accepted, so it was not run",
    PROVEN: "its command passes now, and fails on the old code",
    PROVES_NOTHING: "its command passes, but on the old code too",
}
FAILED = (REGRESSED, FAILING)
WEAK = (TEST_CHANGED, PROVES_NOTHING)
# These say nothing of the work, so they replace no result that does.
NOT_RUN = (ERROR, NOT_ACCEPTED)
# With one of these, `rereview check` exits 3.
NEED_ATTENTION = (*FAILED, TEST_CHANGED, ERROR)
