"""Naming a pull request. Whatever is parsed here is safe to give to gh and git."""

from __future__ import annotations

import re
from typing import NamedTuple

GITHUB = "github.com"

_HOST = r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}"
_REPOSITORY = r"([A-Za-z0-9_][\w.-]{0,99})/((?!\.\.?(?:/|$))[\w.-]{1,100}?)"
_NUMBER = r"([1-9]\d{0,9})"
_PULL = rf"(?:https?://)?({_HOST})/{_REPOSITORY}/pull/{_NUMBER}(?:[/?#]\S*)?"
_REMOTE = (
    rf"(?:(?:https?|ssh|git)://(?:[^/@]*@)?({_HOST})(?::\d+)?/|(?:[^/@]*@)?({_HOST}):/?)"
    rf"{_REPOSITORY}(?:\.git)?/?"
)
_CLOSING = (
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+"
    rf"(?:(?:{_REPOSITORY})?#|https?://({_HOST})/{_REPOSITORY}/issues/){_NUMBER}\b"
)
_FLAGS = re.ASCII | re.IGNORECASE


class Project(NamedTuple):
    """A repository on a GitHub host."""

    host: str
    owner: str
    name: str

    @property
    def slug(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def url(self) -> str:
        # gh speaks plain HTTP to this one host, which stands for a server on the user's machine.
        return f"{'http' if self.host == 'github.localhost' else 'https'}://{self.host}/{self.slug}"


class Address(NamedTuple):
    """A pull request or an issue."""

    project: Project
    number: int

    def __str__(self) -> str:
        return f"{self.project.slug}#{self.number}"

    @property
    def url(self) -> str:
        return f"{self.project.url}/pull/{self.number}"

    def path(self, kind: str, rest: str = "") -> str:
        """In the REST API, where `kind` is `pulls` or `issues`."""
        return f"repos/{self.project.slug}/{kind}/{self.number}{rest and '/'}{rest}"

    def is_same(self, other: Address | None) -> bool:
        return other is not None and self.url.lower() == other.url.lower()


def pull_at(url: str) -> Address | None:
    """Any of a pull request's pages will do."""
    match = re.fullmatch(_PULL, url.strip(), _FLAGS)
    return match and Address(Project(_host(match[1]), match[2], match[3]), int(match[4]))


def number_in(text: str) -> int | None:
    match = re.fullmatch(f"#?{_NUMBER}", text.strip(), _FLAGS)
    return match and int(match[1])


def project_named(text: str, host: str) -> Project | None:
    """`OWNER/NAME` on `host`, `HOST/OWNER/NAME` or a URL, as gh's own `-R` takes them."""
    match = re.fullmatch(f"(?:({_HOST})/)?{_REPOSITORY}", text.strip(), _FLAGS)
    return Project(_host(match[1] or host), match[2], match[3]) if match else project_at(text)


def project_at(remote_url: str) -> Project | None:
    match = re.fullmatch(_REMOTE, remote_url.strip(), _FLAGS)
    return match and Project(_host(match[1] or match[2]), match[3], match[4])


def issues_closed_by(description: str, home: Project) -> list[Address]:
    """Those named after a closing keyword. A template's comments and code name none."""
    prose = re.sub(r"(?s)<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`", " ", description)
    found = []
    for owner, name, host, url_owner, url_name, number in re.findall(_CLOSING, prose, _FLAGS):
        if not host or _host(host) == home.host:
            project = Project(
                home.host, owner or url_owner or home.owner, name or url_name or home.name
            )
            found.append(Address(project, int(number)))
    return list(dict.fromkeys(found))


def _host(name: str) -> str:
    name = name.lower()
    return GITHUB if name in (f"www.{GITHUB}", f"ssh.{GITHUB}") else name
