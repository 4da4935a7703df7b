"""Every failure that a user can meet, each with a stable code."""


class RereviewError(Exception):
    """A failure whose message names the cause and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class BadInput(RereviewError):
    """An argument or a file cannot be understood, or is past a stated limit."""


class NotFound(RereviewError):
    """The named thing does not exist."""


class Refused(RereviewError):
    """A rule forbids the action. `findings` labels the findings that stand in the way."""

    def __init__(self, code: str, message: str, findings: tuple[str, ...] = ()) -> None:
        super().__init__(code, message)
        self.findings = findings


class Mismatch(RereviewError):
    """Something signed was altered."""


class Unavailable(RereviewError):
    """The outside world failed: git, the store, the disk or another program."""


class Cancelled(RereviewError):
    def __init__(self) -> None:
        super().__init__("cancelled", "Cancelled. Nothing was recorded.")
