import os
import shlex
import shutil
import subprocess

import pytest

from tests.reviewing import second_version
from tests.support import EXECUTABLE


def completed(shell, line, repo):
    words = shlex.join(line.split(" "))
    scripts = {
        "bash": f'eval "$(rereview completion bash)"; COMP_WORDS=({words}); '
        'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _rereview; echo "${COMPREPLY[@]}"',
        "zsh": 'compdef() { :; }; compadd() { echo ${(P)2}; }; eval "$(rereview completion zsh)"; '
        f"words=({words}); CURRENT=$#words; _rereview",
        "fish": f"rereview completion fish | source; complete -C {shlex.quote(line)}",
    }
    path = os.pathsep.join([os.path.dirname(EXECUTABLE), os.environ["PATH"]])
    options = {"cwd": repo.path, "env": {**os.environ, "PATH": path}, "text": True}
    return sorted(subprocess.check_output([shell, "-c", scripts[shell]], **options).split())


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_shell_completes_commands_flags_reviews_findings_and_words(repo, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    second_version(repo)
    assert completed(shell, "rereview appr", repo) == ["approve"]
    assert completed(shell, "rereview --as me finding a", repo) == ["add", "amend"]
    assert completed(shell, "rereview show u", repo) == ["up"]
    assert completed(shell, "rereview assess up --assessor me F", repo) == ["F1", "F2"]
    assert completed(shell, "rereview assess up F1 w", repo) == ["waived", "withdrawn"]
    assert completed(shell, "rereview reject up --feed", repo) == ["--feedback-file"]
