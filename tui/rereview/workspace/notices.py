"""What the user should hear of, though it stops nothing and no action has it in its result."""


class Notices:
    def __init__(self) -> None:
        self._waiting: list[str] = []

    def post(self, text: str) -> None:
        if text not in self._waiting:
            self._waiting.append(text)

    def take(self) -> list[str]:
        """Each is given once. Another thread may post meanwhile."""
        taken = self._waiting[:]
        del self._waiting[: len(taken)]
        return taken
