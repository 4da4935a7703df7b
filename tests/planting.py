"""Events that this release would not write, but that a log may hold."""

from unittest.mock import patch

from rereview.actions.log import ledger
from rereview_core.log.kinds import check


def plant(edit, draft):
    with patch.object(ledger, "check_new", check):
        return edit.append(draft)
