"""What the user should hear of, though it stops nothing and no action has it in its result."""

_waiting: list[str] = []


def post_notice(text: str) -> None:
    if text not in _waiting:
        _waiting.append(text)


def take_notices() -> list[str]:
    """Each is given once, to the face that asks first."""
    taken = _waiting[:]
    del _waiting[: len(taken)]
    return taken
