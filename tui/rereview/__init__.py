"""Review work over several rounds, with nothing lost."""

__version__ = "0.2.0"
__all__ = ["BoundFinding", "RereviewError", "run_autofix_in_worktree", "verify_autofix_receipt"]

# Every command passes through here, so nothing is imported until it is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rereview.actions.autofix.isolated import run_autofix_in_worktree
    from rereview.actions.receipts.of_folder import verify_autofix_receipt
    from rereview_core.errors import RereviewError
    from rereview_core.receipts.bindings import BoundFinding

_HOMES = {
    "BoundFinding": "rereview_core.receipts.bindings",
    "RereviewError": "rereview_core.errors",
    "run_autofix_in_worktree": "rereview.actions.autofix.isolated",
    "verify_autofix_receipt": "rereview.actions.receipts.of_folder",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)
