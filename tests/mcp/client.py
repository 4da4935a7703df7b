"""A client of `rereview mcp`, for tests."""

import json
import subprocess

from tests.support import EXECUTABLE


class Server:
    """The real process, spoken to line by line, so that a test can also misbehave."""

    def __init__(self, repo, *args, client="codex-mcp-client"):
        pipe, self.last_id = subprocess.PIPE, 0
        self.process = subprocess.Popen(
            [EXECUTABLE, "mcp", *args], cwd=repo.path, stdin=pipe, stdout=pipe, stderr=pipe
        )
        info = {"name": client, "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=info)
        self.send(method="notifications/initialized")

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def begin(self, method, **params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def ask(self, method, **params):
        asked = self.begin(method, **params)
        answer = json.loads(self.process.stdout.readline())
        assert answer["id"] == asked
        return answer["result"]

    def call(self, tool, **arguments):
        result = self.ask("tools/call", name=tool, arguments=arguments)
        assert result["isError"] == ("error" in result["structuredContent"])
        return result["structuredContent"] | {"said": result["content"][0]["text"]}

    def end(self):
        self.process.stdin.close()
        assert self.process.wait(60) == 0
        assert b"Traceback" not in (said := self.process.stderr.read()), said.decode()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
