"""Which GitHub repository a clone belongs to, and which hosts gh may be sent to."""

import os

from rereview.workspace.git.command import Git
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


def remote_projects(git: Git) -> dict[str, Project | None]:
    """By the remote's name, likeliest first; None for one that is no GitHub address."""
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
    hosts = {project.host for project in remote_projects(git).values() if project}
    if host not in (GITHUB, _chosen_host(), *hosts):
        raise Refused(
            "unknown-host",
            f"No remote of this clone is on {host}. If that is your GitHub, set GH_HOST={host}.",
        )
    return address


def _chosen_host() -> str:
    return os.environ.get("GH_HOST", "").strip().lower()


def _own_project(git: Git) -> Project:
    projects = [project for project in remote_projects(git).values() if project]
    if not projects:
        raise NotFound(
            "no-repository",
            "No remote of this clone is on GitHub. Give the pull request's URL, or name its "
            "repository with --repo OWNER/NAME.",
        )
    host = _chosen_host()
    project = next((p for p in projects if p.host == (host or GITHUB)), projects[0])
    # An alias from ~/.ssh/config, such as `github-work`, is no host that has an API.
    is_alias = "." not in project.host or project.host.startswith(f"{GITHUB}-")
    return project._replace(host=host or (GITHUB if is_alias else project.host))
