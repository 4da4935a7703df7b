"""Which GitHub repository a clone belongs to, and which hosts gh may be sent to."""

import os
import re
from pathlib import Path

from rereview.workspace.git.command import Git
from rereview.workspace.github.gh import has_login
from rereview.workspace.sync.remotes import remote_settings
from rereview_core.errors import BadInput, NotFound, Refused
from rereview_core.github.address import (
    GITHUB,
    Address,
    Project,
    number_in,
    project_at,
    project_named,
    pull_at,
)
from rereview_core.github.log import pull_url
from rereview_core.review.state import Review

# As gh ranks them: a pull request from a fork lives upstream.
_LIKELIEST = ("upstream", "github", "origin")
_OTHER_FORGES = "gitlab|bitbucket|gitea|forgejo|codeberg|sourcehut|azure"


def remote_projects(git: Git) -> dict[str, Project | None]:
    """By the remote's name, likeliest first; None for one that is a folder or the like."""
    urls, chosen = remote_settings(git, "url"), remote_settings(git, "gh-resolved")

    def rank(name: str) -> tuple[bool, int]:
        return name not in chosen, (*_LIKELIEST, name).index(name)

    return {name: project_at(urls[name]) for name in sorted(urls, key=rank)}


def find_pull(git: Git, given: str, repository: str | None = None) -> Address:
    """What the user typed: a URL, or a number in `repository`, GH_REPO or this clone's remote."""
    if address := pull_at(given):
        return _on_known_host(git, address)
    number = number_in(given)
    if number is None:
        raise BadInput(
            "bad-pull-request",
            f"'{given}' names no pull request. Give its number, or a URL such as "
            "https://github.com/OWNER/NAME/pull/12.",
        )
    named = repository or os.environ.get("GH_REPO")
    if not named:
        return Address(_own_project(git), number)
    project = project_named(named, _chosen_host() or GITHUB)
    if project is None:
        raise BadInput("bad-repository", f"'{named}' names no repository. Give OWNER/NAME.")
    return Address(project, number)


def pull_of(git: Git, review: Review) -> Address | None:
    address = pull_at(pull_url(e for e in review.events if review.trusts(e) or e.id == review.id))
    return address and _on_known_host(git, address)


def _on_known_host(git: Git, address: Address) -> Address:
    """gh gives an enterprise token to any host, and an address may come from another clone."""
    host = address.project.host
    if host not in (GITHUB, _chosen_host()) and all(p.host != host for p in _on_github(git)):
        raise Refused(
            "unknown-host",
            f"No remote of this clone is on GitHub at {host}. If it is one, set GH_HOST={host}.",
        )
    return address


def _chosen_host() -> str:
    return os.environ.get("GH_HOST", "").strip().lower()


def api_host(host: str) -> str:
    """An alias from ~/.ssh/config, such as `github-work`, is no host that has an API."""
    is_alias = "." not in host or host.startswith(f"{GITHUB}-")
    if is_alias and not re.search(_OTHER_FORGES, host):
        return _chosen_host() or GITHUB
    return host


def _on_github(git: Git) -> list[Project]:
    """The repositories that this clone's remotes stand for on GitHub, likeliest first."""
    chosen, found = remote_settings(git, "gh-resolved"), []
    for name, project in remote_projects(git).items():
        if project and (name in chosen or _is_github(api_host(project.host))):
            host = api_host(project.host)
            # `gh repo set-default` writes `base` for the remote's own repository, or else a name.
            named = project_named(chosen.get(name, ""), host)
            found.append((named or project)._replace(host=host))
    return found


def _is_github(host: str) -> bool:
    by_name = host == _chosen_host() or re.search(r"(?:^|[.-])(?:github|ghe)[.-]", host)
    return bool(by_name) or has_login(Path(), host)


def _own_project(git: Git) -> Project:
    projects = _on_github(git)
    if not projects:
        raise NotFound(
            "no-repository",
            "No remote of this clone is on GitHub. Give the pull request's URL, or name its "
            "repository with --repo OWNER/NAME. For GitHub Enterprise, run `gh auth login` or "
            "set GH_HOST.",
        )
    host = _chosen_host()
    project = next((p for p in projects if p.host == host), projects[0])
    return project._replace(host=host or project.host)
