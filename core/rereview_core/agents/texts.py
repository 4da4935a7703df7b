"""What an agent is told about rereview: in its instructions, by its skill, and by the server."""

HABITS = """\
- When you start or have lost context, `resume`, and follow what it says.
- When the work is ready, `submit` it and wait for the outcome. After a time-out, `wait` again.
- Answer each finding when you submit: claim what you did, and cite the lines or give a test.
- If a finding is unclear or wrong, `reply` to ask or dispute, and `wait`. Never skip one silently.
- A line that starts with ⚠ means that feedback went astray. Follow it, and tell the user.
- Only a reviewer closes findings or approves. Never assess or approve your own work."""

INSTRUCTIONS_TEXT = f"""\
## Reviews

Work here is reviewed with `rereview`. Use its MCP tools if you have them.

{HABITS}

Without the tools, use the commands, and keep to one worker NAME. `rereview list` gives the ID.

    rereview resume ID --worker NAME
    rereview submit ID --wait --worker NAME --claim F1='what you did' --cite F1=PATH:LINE
    rereview reply ID 'why not' --on F1 --dispute --as NAME
    rereview wait ID --worker NAME"""

SKILL_MARK = "Written by `rereview agent install`. Delete this line to keep edits of your own."
_SUMMARY = "Hand the work on this branch to the reviewer, and act on the feedback until approved"
_STEPS = f"""\
Get the work on this branch approved, with the rereview MCP tools.

1. Call `submit`. If the branch has no review yet, give it a `brief`: the task as you were given it.
2. If the outcome is `timeout`, call `wait`, as often as it takes.
3. If there is feedback, fix each finding, or `reply` to ask about it or dispute it. Then `submit`
   again, with an answer for each finding.
4. Stop when the outcome is `approved` or `canceled`, and tell the user what the reviewer said.

{SKILL_MARK}
"""


def skill_text(path: str) -> str:
    if path.endswith(".toml"):
        return f"description = \"{_SUMMARY}\"\nprompt = '''\n{_STEPS}'''\n"
    name = "name: rereview\n" if path.endswith("SKILL.md") else ""
    return f"---\n{name}description: {_SUMMARY}\n---\n\n{_STEPS}"
