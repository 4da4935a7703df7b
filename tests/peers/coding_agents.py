"""The makers' own coding agents, installed from npm and run where they can reach only a mock.

Each runs with an emptied environment, a scratch home and a made-up key, in a network namespace
that has only loopback. No client, key or variable that the machine came with is used.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.peers.environments import npm_peer
from tests.support import EXECUTABLE

# The package, and where its program is without install scripts.
PACKAGES = {
    "claude": ("@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/claude-code-linux-*/claude"),
    "codex": ("@openai/codex@0.177.3", ".bin/codex"),
    "gemini": ("@google/gemini-cli@0.72.0", ".bin/gemini"),
    "opencode": ("opencode-ai@1.19.5", "opencode-linux-*/bin/opencode"),
}
_PORT = 8765
_URL, _KEY = f"http://127.0.0.1:{_PORT}", "made-up"
_MOCK = Path(__file__).with_name("mock_model.py")
# Its own process table too, so that nothing is left running when the command ends.
_UNSHARE = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"] + (
    ["--map-root-user"] if os.getuid() else []
)
_POINTED_AT_THE_MOCK = {
    "ANTHROPIC_BASE_URL": _URL,
    "ANTHROPIC_API_KEY": _KEY,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "MOCK_KEY": _KEY,
    "GOOGLE_GEMINI_BASE_URL": _URL,
    "GEMINI_API_KEY": _KEY,
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
}
_CODEX = f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true
[model_providers.mock]
name = "mock"
base_url = "{_URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""
_GEMINI = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}
_OPENCODE = {
    "model": "mock/model",
    "provider": {
        "mock": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{_URL}/v1", "apiKey": _KEY},
            "models": {"model": {}},
        }
    },
}


class Isolated:
    """One agent. `home` is the scratch home, which it shares with the test's own rereview."""

    def __init__(self, name, home):
        _require_isolation()
        self.name, self.home = name, home
        package, program = PACKAGES[name]
        programs = {
            name: min(npm_peer(package).glob(program)),
            "node": shutil.which("node"),
            "git": shutil.which("git"),
            "rereview": EXECUTABLE,
        }
        for folder in ("bin", "tmp"):
            (home / folder).mkdir()
        for word, path in programs.items():
            (home / "bin" / word).symlink_to(path)
        self.env = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": f"{home / 'bin'}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            **_POINTED_AT_THE_MOCK,
        }
        self.write(".profile", f"PATH={self.env['PATH']}\n")  # Codex starts a login shell.
        self.write(".codex/config.toml", _CODEX)
        self.write(".gemini/settings.json", json.dumps(_GEMINI))
        self.write(".config/opencode/opencode.json", json.dumps(_OPENCODE))

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def trust(self, folder):
        """What the user does once, as `agent install` tells them to."""
        codex = f'[projects.{json.dumps(str(folder))}]\ntrust_level = "trusted"\n'
        self.write(".codex/config.toml", _CODEX + codex)
        self.write(".gemini/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))
        claude = {"projects": {str(folder): {"hasTrustDialogAccepted": True}}}
        self.write(".claude.json", json.dumps(claude))

    def start(self, folder, steps, *command):
        """Run `command` while the model plays `steps`. What it prints goes to `output`."""
        self.write("script.json", json.dumps(steps))
        self.write("requests.jsonl", "")
        mock = (sys.executable, _MOCK, _PORT, self.home / "script.json", self._log)
        with (self.home / "output").open("w") as output:
            return subprocess.Popen(
                [*_UNSHARE, *map(str, (*mock, *command))],
                cwd=folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def run(self, folder, steps, *command):
        process = self.start(folder, steps, *command)
        try:
            return process.wait(300)
        finally:
            process.kill()

    @property
    def output(self):
        return (self.home / "output").read_text()

    @property
    def turns(self):
        """The requests that offered tools, as they reached the model."""
        bodies = [json.loads(row)["body"] for row in self._log.read_text().split("\n")[:-1]]
        return [body for body in bodies if body.get("tools") or "input" in body]

    def heard(self, turn):
        """All the text that the model had been given at a turn."""
        return "\n".join(_strings(self.turns[turn]))

    def tool(self, verb, **arguments):
        """A step that calls one of rereview's MCP tools."""
        prefix = {"claude": "mcp__rereview__", "gemini": "mcp_rereview_", "opencode": "rereview_"}
        if self.name == "codex":
            return {"tool": verb, "namespace": "mcp__rereview", "input": arguments}
        return {"tool": prefix[self.name] + verb, "input": arguments}

    def shell(self, line):
        tool, key = {
            "claude": ("Bash", "command"),
            "codex": ("exec_command", "cmd"),
            "gemini": ("run_shell_command", "command"),
            "opencode": ("bash", "command"),
        }[self.name]
        return {"tool": tool, "input": {key: line}}

    def writes(self, path, text):
        """A step that makes a file with the agent's own tool."""
        if self.name == "codex":
            return self.shell(f"printf %s '{text}' > '{path}'")
        tool, key = {
            "claude": ("Write", "file_path"),
            "gemini": ("write_file", "file_path"),
            "opencode": ("write", "filePath"),
        }[self.name]
        return {"tool": tool, "input": {key: str(path), "content": text}}

    @property
    def _log(self):
        return self.home / "requests.jsonl"


def _require_isolation():
    if not shutil.which("unshare"):
        pytest.skip("coding agents run only in a network namespace, and `unshare` is missing")
    tried = subprocess.run([*_UNSHARE, "true"], capture_output=True, text=True)
    if tried.returncode:
        pytest.skip(f"coding agents run only in a network namespace: {tried.stderr.strip()}")


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
