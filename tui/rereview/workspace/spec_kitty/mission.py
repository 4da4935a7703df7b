"""One mission's files. Whatever cannot be read is noted in `problems`, and the rest is read."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rereview.workspace.git.command import Git
from rereview.workspace.spec_kitty.project import Project
from rereview.workspace.system.files import MIB
from rereview_core.canonical import Json
from rereview_core.errors import BadInput
from rereview_core.handoff.placement import Artifact, Place, Placement, mission_placement
from rereview_core.handoff.warnings import FallThrough
from rereview_core.json_codec import JsonError, parse_large_json
from rereview_core.pointers import SCHEME, SEGMENT, parse_pointer
from rereview_core.spec_kitty.documents import BriefFile, brief_title, read_brief
from rereview_core.spec_kitty.packages import Package, read_package
from rereview_core.spec_kitty.rows import StatusLog, StatusRow, read_log
from rereview_core.spec_kitty.traces import Fetched, Trace, trace, with_stray_record
from rereview_core.text import counted, decode_document, listed

LOG = "status.events.jsonl"
MAX_LOG_BYTES = 64 * MIB
_MAX_LINES_NAMED = 10
_BRIEF_NAME = re.compile(r"(WP[0-9]+)(?:[-_. ].*)?\.md", re.IGNORECASE)
_ADDED = re.compile(rb'^([0-9a-f]{40,64})$|^\+.*?"event_id": ?"([^"]+)"', re.MULTILINE)
_OLD_POINTER = re.compile(rf"feedback://({SEGMENT}/{SEGMENT}/{SEGMENT})")


class FoundLog(NamedTuple):
    place: Place
    log: StatusLog


class Mission:
    def __init__(self, project: Project, name: str) -> None:
        self.project, self.name = project, name
        self._home = mission_placement(str(project.root), name, None, "").home(Artifact.BRIEF)
        # Each as its cause and its fix.
        self._problems: dict[str, str] = {}
        self._briefs: dict[str, BriefFile | None] = {}
        self._traces: dict[str, Trace] = {}

    @cached_property
    def placement(self) -> Placement:
        meta = self._json("meta.json")
        branch = None if meta.get("flattened") is True else _word(meta.get("coordination_branch"))
        mid8 = _word(meta.get("mission_id"))[:8]
        mid8 = mid8 if mid8.isalnum() else ""
        return mission_placement(str(self.project.root), self.name, branch, mid8)

    @cached_property
    def found_log(self) -> FoundLog | None:
        places = self.placement.candidates(Artifact.STATUS_STATE)
        for place in places:
            found = self.project.read(place, LOG, MAX_LOG_BYTES)
            if found.fault:
                self._note(f"the status log {found.place} {found.fault}.")
                return None
            if found.data is None:
                continue
            if not found.data and self.brief_names:
                self._note(f"the status log {found.place} is empty.", "Restore it from git.")
            log = read_log(found.data)
            self._note_bad_lines(found.place, log)
            # While a mission is coordinated, a log in the root that moves nothing is not its log.
            if log.rows or len(places) == 1 or place is not places[-1]:
                return FoundLog(place, log)
        if self.brief_names:
            where = listed((place.description for place in places), "or")
            fix = "Fetch or restore that branch." if len(places) > 1 else "Restore it from git."
            self._note(f"there is no status log in {where}, so no lane is known.", fix)
        return None

    @cached_property
    def brief_names(self) -> dict[str, str]:
        """Each brief's file name, by package."""
        try:
            names = sorted(os.listdir(f"{self._home.path}/tasks"), reverse=True)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            self._note(f"kitty-specs/{self.name}/tasks cannot be read ({error.strerror}).")
            return {}
        return {m[1].upper(): name for name in names if (m := _BRIEF_NAME.fullmatch(name))}

    @property
    def package_ids(self) -> list[str]:
        return sorted({*self.brief_names, *(self.found_log.log.rows if self.found_log else ())})

    def package(self, package_id: str, *, titled: bool = True) -> Package:
        text = self._brief_text(package_id) if titled else None
        found = self.found_log
        rows = found.log.rows.get(package_id, []) if found else None
        return read_package(self.name, package_id, brief_title(text) if text else "", rows)

    def brief(self, package_id: str) -> BriefFile | None:
        if package_id not in self._briefs:
            text = self._brief_text(package_id)
            self._briefs[package_id] = read_brief(text) if text else None
        return self._briefs[package_id]

    def holder(self, package: Package) -> str:
        """The agent whose claim Spec Kitty honours."""
        claimed = self.found_log.log.holders.get(package.id) if self.found_log else None
        return claimed or (package.steps[-1].row.actor if package.steps else "")

    def lane_branch(self, package_id: str) -> str | None:
        """The branch that a package's code is on, unless it is written in the root checkout."""
        for lane in self._lanes:
            ids, lane_id = lane.get("wp_ids"), _word(lane.get("lane_id"))
            if isinstance(ids, list) and package_id in ids and lane_id != "lane-planning":
                return f"kitty/mission-{self.name}-{lane_id}"
        return None

    @cached_property
    def commits_of_rows(self) -> dict[str, str]:
        """The commit that first added each row to the log."""
        project, found = self.project, self.found_log
        if found is None:
            return {}
        path = f"{project.root}/kitty-specs/{self.name}/{LOG}"
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature", "--text")
        asked = ("log", "--format=%H", "--patch", "-U0", "--no-follow", *plain, "--", path)
        added, commit = {}, ""
        for match in _ADDED.finditer(Git(project.root).attempt(*asked).stdout):
            commit = match[1].decode() if match[1] else commit
            if match[2]:
                added[match[2].decode(errors="replace")] = commit
        return added

    def problems(self, about: str) -> list[FallThrough]:
        """What could not be read so far, as warnings about the review or mission `about`."""
        return [FallThrough("log-unreachable", about, *said) for said in self._problems.items()]

    def trace(self, row: StatusRow) -> Trace:
        if row.id not in self._traces:
            rows = self.found_log.log.rows.get(row.package, []) if self.found_log else []
            found = trace(row, self.fetch, rows)
            if found.status == "no-pointer" and not found.from_file:
                found = with_stray_record(found, row, rows, self._pointers(row.package), self.fetch)
            self._traces[row.id] = found
        return self._traces[row.id]

    def fetch(self, ref: str) -> Fetched:
        project = self.project
        if pointer := parse_pointer(ref):
            elsewhere = pointer.mission != self.name and pointer.mission in project.missions
            mission = Mission(project, pointer.mission) if elsewhere else self
            found = mission._record(f"tasks/{pointer.name}", pointer.file_name)
            renamed = mission is self and pointer.mission not in self._handles
            return found._replace(astray=True) if renamed else found
        if (old := _OLD_POINTER.fullmatch(ref)) and ".." not in ref:
            folder = f"{project.repository.common_dir}/spec-kitty/feedback"
            return project.read_inside(folder, f"{folder}/{old[1]}")
        if ref.startswith((SCHEME, "feedback://")):
            return Fetched(ref)
        return project.read_inside(str(project.root), os.path.join(project.root, ref))

    def _pointers(self, package_id: str) -> list[str]:
        """One for each record that the package has on disk."""
        places = self.placement.candidates(Artifact.WORK_PACKAGE_TASK)
        folders = (Path(place.path, "tasks") for place in places if place.branch is None)
        files = (file for folder in folders for file in folder.glob("*/review-cycle-*.md"))
        own = (file for file in files if file.parent.name.split("-")[0].upper() == package_id)
        return sorted({f"{SCHEME}{self.name}/{file.parent.name}/{file.name}" for file in own})

    @property
    def _handles(self) -> set[str]:
        """The names by which Spec Kitty finds this mission."""
        return {self.name, re.sub(r"^\d{3}-|-[0-9A-Z]{8}$", "", self.name)}

    def _record(self, folder: str, name: str) -> Fetched:
        """Spec Kitty looks in the first place that has the package's folder; we look in all."""
        places = self.placement.candidates(Artifact.WORK_PACKAGE_TASK)
        passed = False
        for place in places:
            found = self.project.read(place, f"{folder}/{name}")
            if found.data is not None or found.fault:
                hidden = place.branch is not None and os.path.isdir(places[0].path)
                return found._replace(astray=passed or hidden)
            passed |= place.branch is None and os.path.isdir(f"{place.path}/{folder}")
        return found

    @cached_property
    def _lanes(self) -> list[Json]:
        lanes = self._json("lanes.json").get("lanes")
        return [lane for lane in lanes if isinstance(lane, dict)] if isinstance(lanes, list) else []

    def _brief_text(self, package_id: str) -> str | None:
        name = self.brief_names.get(package_id)
        return self._text(f"tasks/{name}") if name else None

    def _text(self, name: str) -> str | None:
        found = self.project.read(self._home, name)
        if found.fault:
            self._note(f"{found.place} {found.fault}.")
        if found.data is None:
            return None
        try:
            return decode_document(found.data, found.place)
        except BadInput as error:
            self._note(error.message, "")
            return None if b"\0" in found.data else found.data.decode(errors="replace")

    def _json(self, name: str) -> Json:
        text, place = self._text(name), f"kitty-specs/{self.name}/{name}"
        try:
            value = {} if text is None else parse_large_json(text)
        except JsonError as error:
            self._note(f"{place}, line {error.lineno}, is not JSON.")
            return {}
        if not isinstance(value, dict):
            self._note(f"{place} is not a JSON object.")
        return value if isinstance(value, dict) else {}

    def _note_bad_lines(self, place: str, log: StatusLog) -> None:
        fix = "The other lines are read, but Spec Kitty serves no worker until it is fixed."
        for number, fault in log.bad_lines[:_MAX_LINES_NAMED]:
            self._note(f"{place}, line {number}, {fault}.", fix)
        if more := len(log.bad_lines[_MAX_LINES_NAMED:]):
            self._note(f"{place} has {counted(more, 'more bad line')}.")

    def _note(self, cause: str, fix: str = "Fix it, or restore it from git.") -> None:
        self._problems[cause] = fix


def _word(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""
