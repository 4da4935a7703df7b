"""Small things that belong to this user and to no log: drafts, marks, cached answers."""

from pathlib import Path

from rereview.workspace.system.files import write_atomically, write_failure
from rereview_core.canonical import Json, canonical_json, sha256_hex
from rereview_core.json_codec import parse_json


class LocalData:
    """One file a key, so that saving a keystroke never waits for the store's lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str) -> Json:
        """What was put there; empty if nothing was, or if a power cut tore it."""
        try:
            value = parse_json(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return value if isinstance(value, dict) else {}

    def put(self, key: str, value: Json) -> None:
        write_atomically(self._path(key), canonical_json(value), 0o600, durable=False)

    def drop(self, key: str) -> None:
        path = self._path(key)
        try:
            if path.exists():  # A read-only disk refuses even to delete what is not there.
                path.unlink(missing_ok=True)
        except OSError as error:
            raise write_failure(path, error) from None

    def _path(self, key: str) -> Path:
        return self.folder / f"{sha256_hex(canonical_json(key))[:32]}.json"
