"""A second round with 14 prior findings in five files, as a coding agent hands it back."""

from rereview.actions.conversation.replying import reply
from rereview.workspace.context import Workspace
from tests.reviewing import started

BRIEF = "# Harden the uploader\n\n- Check **every** limit.\n- Never log a `token`.\n"
FILES = ("src/client.py", "src/retry.py", "src/auth.py", "src/chunks.py", "src/limits.py")
IN_PLACE, ELSEWHERE, UNTOUCHED, DISPUTED, QUESTION = range(1, 8), (8, 9, 10), (11, 12), 13, 14


def place_of(number):
    return FILES[number % 4], 2 + 8 * (number // 4)


def files(fixed=()):
    written = {FILES[4]: "LIMITS = {}\n"}
    for index, path in enumerate(FILES[:4]):
        written[path] = "".join(
            f"def step_{number}(request):\n"
            f"    size = {'checked' if number in fixed else 'raw'}_size(request, {number})\n"
            f"    log.debug('step {number}')\n    count('step {number}')\n"
            f"    send(request, size)\n    return {number}\n\n\n"
            for number in range(index, 16, 4)
        )
    return written


def big_round(repo):
    cli = started(repo, BRIEF)
    cli.hand_off()
    cli.work(files())
    for number in range(1, 15):
        at = ("--at", "{}:{}".format(*place_of(number)))
        if number == QUESTION:
            cli.find("Why is this size not cached?", *at, "--question")
        else:
            body = f"A **huge** request passes `step_{number}`."
            cli.find(f"Step {number} trusts the request's size", *at, "--body", body)
    cli("reject", "up")
    cli.hand_off()
    worker = Workspace.open(repo.path).acting_as("worker-1")
    reply(worker, "up", "The proxy caps this one already.", f"F{DISPUTED}", "disputes")
    reply(worker, "up", "It changes with each chunk.", f"F{QUESTION}")
    limits = "LIMITS = {}\n" + "".join(f"LIMITS[{number}] = 4096\n" for number in ELSEWHERE)
    claims = [f"--claim=F{number}=Now checked" for number in (*IN_PLACE, *ELSEWHERE)]
    cites = [f"--cite=F{number}={FILES[4]}:{number - 6}" for number in ELSEWHERE]
    cli.work({**files(IN_PLACE), FILES[4]: limits, "NOTES.md": "Unrelated.\n"}, *claims, *cites)
    return cli
