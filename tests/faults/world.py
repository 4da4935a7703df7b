"""A repository with a review under way, and ways to see what its store holds."""

import sqlite3
from contextlib import closing

from rereview_core.log.events import read_event
from tests.support import Repo

NAME = "retry"
CODE = "".join(f"line {number}\n" for number in range(1, 21))


class World(Repo):
    def __init__(self, server, path):
        super().__init__(path)
        self.server = server
        self.store = self.path / ".git/rereview/store.sqlite"
        self.brief = self.path.with_name("brief.md")

    def start(self):
        """One version, from a branch, with the finding F1."""
        Repo.init(self.path).commit({"app.py": "start\n"})
        self.git("switch", "-q", "-c", "work")
        self.commit({"app.py": CODE})
        self.brief.write_text("Retry uploads.\n")
        self.fork("new", NAME, "--brief", self.brief)
        self.fork("submit", NAME)
        self.fork("finding", "add", NAME, "No cap", "--at", "app.py:2")
        return self

    def fork(self, *words, **options):
        """As `run`, in a fraction of the time."""
        return self.server.run(*words, **{"cwd": self.path, **options})

    def events(self):
        if not self.store.exists():
            return []
        with closing(sqlite3.connect(self.store, timeout=60)) as store:
            if not store.execute("PRAGMA user_version").fetchone()[0]:
                return []
            rows = store.execute("SELECT body, signature FROM events ORDER BY seq").fetchall()
        return [read_event(*row) for row in rows]

    def problems(self):
        report = self.fork("doctor", "--json", code=None).json
        return [(problem["code"], problem["message"]) for problem in report["problems"]]
