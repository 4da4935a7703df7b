"""A count that is typed before a key, as in `9j`."""

_MAX_COUNT = 999_999


class Counting:
    """While such a widget has the focus, the app gives it the digits that no action takes."""

    count = 0

    def count_changed(self) -> None:
        raise NotImplementedError

    def type_digit(self, digit: str) -> None:
        self.count = min(self.count * 10 + int(digit), _MAX_COUNT)
        self.count_changed()

    def take_count(self) -> int:
        """The count that was typed, or 0. It is then used up."""
        count, self.count = self.count, 0
        if count:
            self.count_changed()
        return count
