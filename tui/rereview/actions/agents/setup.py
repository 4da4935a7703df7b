"""Teaching a repository's coding agents to use rereview, and undoing that."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rereview.actions.agents.setup_files import PlannedFiles
from rereview.actions.agents.setup_files import SetupChange as SetupChange
from rereview.actions.agents.setup_files import apply_changes as apply_changes
from rereview.workspace.config.settings import read_settings
from rereview.workspace.context import Workspace
from rereview_core.agents import settings as entries
from rereview_core.agents.json_file import JsonFile
from rereview_core.agents.products import (
    CLAUDE,
    CODEX,
    GEMINI,
    INSTRUCTIONS,
    OPENCODE,
    PRODUCTS,
    Product,
)
from rereview_core.agents.products import OWN_SETTINGS as OWN_SETTINGS
from rereview_core.agents.products import SHARED_SETTINGS as SHARED_SETTINGS
from rereview_core.agents.setup import HOOK_EVENT, with_block, without_block
from rereview_core.agents.texts import SKILL_MARK, skill_text
from rereview_core.names import parse_person
from rereview_core.text import listed

_CODEX_READS_BYTES = 32 << 10


def agents_in_use(workspace: Workspace) -> list[Product]:
    """Those that the repository has files for, or else those that are installed here."""
    files, chosen = PlannedFiles(workspace), read_settings(workspace.repository, None).agent
    found = {p.name for p in PRODUCTS.values() if any(map(files.exists, p.signs))}
    found |= PRODUCTS.keys() & {chosen.strip().lower()}
    candidates = list(PRODUCTS.values())
    if found:
        # AGENTS.md does not say whom it is for.
        shared = without_block(files.text(INSTRUCTIONS), INSTRUCTIONS).strip()
        candidates = [CODEX, OPENCODE] if shared else []
    found |= {product.name for product in candidates if shutil.which(product.name)}
    return [product for product in PRODUCTS.values() if product.name in found]


def plan_install(
    workspace: Workspace,
    settings: str | None = None,
    worker: str | None = None,
    *,
    agents: Sequence[Product] | None = None,
    stop_hook: bool = False,
) -> list[SetupChange]:
    """Nothing is written yet. `settings` asks for Claude Code's hooks, in that file."""
    files = PlannedFiles(workspace)
    named = None if worker is None else parse_person(worker, "worker")
    products = list(agents_in_use(workspace) if agents is None else agents)
    if settings and CLAUDE not in products:
        products.append(CLAUDE)
    if not products or files.exists(INSTRUCTIONS):
        files.edit(INSTRUCTIONS, partial(with_block, source=INSTRUCTIONS))
    for product in products:
        path = _instruction_file(files, product)
        files.edit(path, partial(with_block, source=path))
        hooks = _claude_settings(files, settings) if product is CLAUDE else product.hooks
        earlier = entries.hook_workers(_json(files, hooks, product)) if hooks else []
        name = named or next(filter(None, earlier), product.name)
        _add_server(files, product, name, rename=named is not None)
        if hooks:
            _add_hooks(files, hooks, product, name, stop_hook=stop_hook)
        if not files.exists(product.skill) or SKILL_MARK in files.text(product.skill):
            files.write(product.skill, skill_text(product.skill))
    return files.changes


def plan_uninstall(workspace: Workspace) -> list[SetupChange]:
    files = PlannedFiles(workspace)
    named = _gemini_instructions(files) if files.mentions_us(GEMINI.hooks) else []
    is_theirs = _has_own_server(files)
    for product in PRODUCTS.values():
        for path in (*product.instructions, *named):
            files.undo(path, partial(without_block, source=path))
        own = [OWN_SETTINGS] if product is CLAUDE else []
        for path in dict.fromkeys(filter(None, (*product.servers, product.hooks, *own))):
            files.undo(path, partial(_without_entries, product, path, keep_leave=is_theirs))
        files.undo(product.skill, lambda text: "" if SKILL_MARK in text else text)
    return files.changes


def next_steps(workspace: Workspace, agents: Sequence[Product]) -> list[str]:
    """What the user must still do, and what the agents may do from now on."""
    steps = [
        f"{p.title}: {p.to_approve} Type {p.invocation} there to have it submit." for p in agents
    ]
    steps.append("Commit the files, so that every worktree has them and no review includes them.")
    if others := [name for name, product in PRODUCTS.items() if product not in agents]:
        steps.append(f"Not set up: {listed(others)}. Name one with --agent if you use it.")
    if agents and read_settings(workspace.repository, None).check_on_submit:
        steps.append(
            "Your `check_on_submit` setting lets an agent start checks by submitting. They run "
            "its code with your rights, outside its sandbox."
        )
    elif agents:
        steps.append("This lets no agent start checks. Only your `check_on_submit` setting would.")
    return steps


def obstacles(workspace: Workspace, agents: Sequence[Product]) -> Iterator[str]:
    """What would keep an agent from using its set-up."""
    if agents and not shutil.which("rereview"):
        yield "`rereview` is not on PATH, where the agents will look for it. Put it there."
    files = PlannedFiles(workspace)
    path = files.first_of(CODEX.instructions)
    if CODEX in agents and len(with_block(files.text(path), path).encode()) > _CODEX_READS_BYTES:
        yield f"Codex reads only 32 KiB of {path}. Keep rereview's block near its top."


def _instruction_file(files: PlannedFiles, product: Product) -> str:
    choices = _gemini_instructions(files) if product is GEMINI else product.instructions
    path = files.first_of(choices)
    imports = re.search(rf"(?:^|\s)@(?:\./)?{re.escape(INSTRUCTIONS)}\b", files.text(path))
    return INSTRUCTIONS if imports and product in (CLAUDE, GEMINI) else path


def _gemini_instructions(files: PlannedFiles) -> Sequence[str]:
    named = _json(files, GEMINI.hooks, GEMINI).get(["context", "fileName"])
    names = named if isinstance(named, list) else [named]
    plain = [name for name in names if isinstance(name, str) and re.fullmatch(r"[\w. -]+", name)]
    return plain or GEMINI.instructions


def _claude_settings(files: PlannedFiles, chosen: str | None) -> str:
    """An earlier install stays in the file that it chose."""
    if chosen:
        return chosen
    own = files.mentions_us(OWN_SETTINGS) and entries.hook_workers(
        _json(files, OWN_SETTINGS, CLAUDE)
    )
    return OWN_SETTINGS if own else SHARED_SETTINGS


def _add_server(files: PlannedFiles, product: Product, worker: str, *, rename: bool) -> None:
    path = files.first_of(product.servers)
    if product is CODEX:
        files.edit(path, lambda text: entries.with_codex_server(text, path, worker))
    else:
        add = partial(entries.add_server, product=product, worker=worker, rename=rename)
        _edit_json(files, path, product, add)


def _add_hooks(
    files: PlannedFiles, path: str, product: Product, worker: str, *, stop_hook: bool
) -> None:
    def add(file: JsonFile) -> None:
        entries.add_hook(file, HOOK_EVENT, worker)
        entries.add_hook(file, product.stop_event, worker, only_if_there=not stop_hook)
        if product is CLAUDE and not _has_own_server(files):
            entries.allow_tools(file)

    _edit_json(files, path, product, add)


def _has_own_server(files: PlannedFiles) -> bool:
    """Leave for Claude Code to call a server of the user's own is theirs to give and to take."""
    servers = filter(files.mentions_us, CLAUDE.servers)
    return any(entries.has_other_server(_json(files, path, CLAUDE), CLAUDE) for path in servers)


def _without_entries(product: Product, path: str, text: str, *, keep_leave: bool) -> str:
    if path.endswith(".toml"):
        return entries.without_codex_server(text, path)
    if "rereview" not in text:
        return text
    file = JsonFile(text, path, relaxed=product.relaxed)
    entries.remove_server(file, product)
    entries.remove_hooks(file, product)
    if product is CLAUDE and not keep_leave:
        entries.disallow_tools(file)
    return "" if file.is_empty else file.text


def _json(files: PlannedFiles, path: str, product: Product) -> JsonFile:
    return JsonFile(files.text(path), path, relaxed=product.relaxed)


def _edit_json(
    files: PlannedFiles, path: str, product: Product, change: Callable[[JsonFile], None]
) -> None:
    change(file := _json(files, path, product))
    files.write(path, file.text)
