"""SARIF 2.1.0."""

import re
from urllib.parse import unquote

from rereview_core.errors import BadInput
from rereview_core.imports.documents import Node
from rereview_core.imports.model import Candidate, Reading, SetAside, anchor_at, title_of
from rereview_core.imports.scanners.scans import did_not_run, scan_result
from rereview_core.review.anchors import Anchor
from rereview_core.review.severity import SEVERITIES
from rereview_core.review.transitions import DEFECT, FINDING_KINDS

# The name under which our own export keeps what SARIF has no field for.
PROPERTY = "rereview"

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,3})\}")
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((\d{1,9})\)")
_FORM = re.compile(r"[\w ]{1,20}: .*\n[\w ]{1,20}: ")
_FILE_SCHEME = re.compile(r"file:(?://[^/]*)?", re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|[A-Za-z][\w+.-]*:")
_NO_FINDING = {"pass": "passed", "notapplicable": "not applicable"}


def matches(nodes: list[Node]) -> bool:
    return any("runs" in log or "sarif" in log.text("$schema").lower() for log in nodes[:1]) or any(
        log.text("version") == "2.1.0" and "findings" not in log for log in nodes[:1]
    )


def read(nodes: list[Node]) -> Reading:
    for log in nodes:
        if log.text("version").startswith("1."):
            raise BadInput("bad-findings", "this is SARIF 1. Have the tool write SARIF 2.1.0.")
    runs = [_Run(run) for log in nodes for run in log.nodes("runs")]
    if not runs:
        raise did_not_run("the log has no runs")
    candidates, left_out, suppressed = [], [], []
    for run in runs:
        for result in run.results():
            if reason := _reason_to_leave_out(result):
                left_out.append(SetAside(result.line, result.line, reason))
                suppressed += [run.candidate(result)] if reason == "suppressed" else []
            else:
                candidates.append(run.candidate(result))
    tools = tuple(dict.fromkeys(run.tool for run in runs if run.tool))
    return Reading(candidates, tools != (PROPERTY,), tools, tuple(left_out), tuple(suppressed))


def _reason_to_leave_out(result: Node) -> str | None:
    if result.text("baselineState").lower() == "absent":
        return "no longer detected"
    statuses = {entry.text("status").lower() for entry in result.nodes("suppressions")}
    if statuses and not statuses & {"rejected", "underreview"}:
        return "suppressed"
    return _NO_FINDING.get(result.text("kind").lower())


class _Run:
    def __init__(self, run: Node) -> None:
        self._run = run
        self._driver = run.node("tool").node("driver")
        self._extensions = run.node("tool").nodes("extensions")
        self._artifacts = run.nodes("artifacts")
        self._invocations = run.nodes("invocations")
        self._rules = [part.nodes("rules") for part in (*self._extensions, self._driver)]
        self._by_id = {rule.text("id"): rule for rules in self._rules for rule in rules}
        self._overrides = [
            {
                entry.node("descriptor").text("id")
                or _at(self._rules[-1], entry.node("descriptor").number("index", -1)).text("id"): (
                    entry.node("configuration").text("level")
                )
                for entry in invocation.nodes("ruleConfigurationOverrides")
            }
            for invocation in self._invocations
        ]
        self.tool = self._driver.text("name")

    def results(self) -> list[Node]:
        name = self.tool or "the tool"
        for invocation in self._invocations:
            if invocation.text("executionSuccessful").lower() == "false":
                notes = invocation.nodes("toolExecutionNotifications")
                said = _at(notes, 0).node("message").text("text")
                raise did_not_run(f"{name} reports failure" + (f": {said}" if said else ""))
        if "results" not in self._run:
            raise did_not_run(f"the run of {name} on line {self._run.line} has no results list")
        return self._run.nodes("results")

    def candidate(self, result: Node) -> Candidate:
        rule = self._rule(result)
        name = result.text("ruleId") or result.node("rule").text("id") or rule.text("id")
        message = self._message(result.node("message"), rule)
        if not (message.strip() or name):
            raise result.wrong("message", "given, with its text")
        locations = result.nodes("locations")
        anchors = [anchor for place in locations if (anchor := self._anchor(place))]
        more = [fix.node("description").text("text") for fix in result.nodes("fixes")]
        related = [(p, anchor) for p in _related(result) if (anchor := self._anchor(p))]
        by_id = {place.text("id"): anchor for place, anchor in related}
        message = _LINK.sub(lambda m: f"{m[1]} ({by_id[m[2]]})" if m[2] in by_id else m[0], message)
        others = dict.fromkeys(anchors[1:], "") | {
            a: p.node("message").text("text") for p, a in related
        }
        others = {anchor: said for anchor, said in others.items() if anchor not in anchors[:1]}
        more += [
            f"Also at {anchor}" + (f": {said}" if said else "") for anchor, said in others.items()
        ]
        more.append(rule.text("helpUri"))
        candidate = scan_result(
            name,
            message,
            self._level(result, rule, name),
            next(iter(anchors), None),
            result.line,
            "\n".join(filter(None, more)),
        )
        ours = result.node("properties").node(PROPERTY)
        if ours.text("severity") not in SEVERITIES:
            # Trivy's message is a form, whose first line only names the file.
            summary = rule.node("shortDescription").text("text").strip()
            if summary and _FORM.match(message):
                candidate = candidate._replace(title=title_of(f"{name} {summary}"))
            return candidate._replace(also=tuple(others))
        title, _, body = message.partition("\n\n")
        anchor = None if ours.value("placed") is False else candidate.anchor
        kind = ours.text("kind") if ours.text("kind") in FINDING_KINDS else DEFECT
        found = Candidate(title, body, ours.text("severity"), anchor, result.line)
        return found._replace(also=tuple(others), kind=kind)

    def _rule(self, result: Node) -> Node:
        reference = result.node("rule")
        if known := self._by_id.get(result.text("ruleId") or reference.text("id")):
            return known
        component = reference.node("toolComponent").number("index", -1)
        rules = self._rules[component] if component < len(self._rules) else []
        return _at(rules, result.number("ruleIndex", reference.number("index", -1)))

    def _level(self, result: Node, rule: Node, name: str) -> str:
        if result.text("kind").lower() not in ("", "fail"):
            return "none"
        invocation = result.node("provenance").number("invocationIndex", 0)
        overrides = self._overrides[invocation] if invocation < len(self._overrides) else {}
        default = rule.node("defaultConfiguration").text("level")
        return result.text("level") or overrides.get(name) or default or "warning"

    def _message(self, message: Node, rule: Node) -> str:
        text = (
            message.text("text")
            or message.text("markdown")
            or rule.node("messageStrings").node(message.text("id")).text("text")
            or self._driver.node("globalMessageStrings").node(message.text("id")).text("text")
            or rule.node("shortDescription").text("text")
        )
        arguments = message.value("arguments")
        if not isinstance(arguments, list):
            return text

        def filled(mark: re.Match[str]) -> str:
            if not mark[1]:
                return mark[0][0]
            return str(arguments[int(mark[1])]) if int(mark[1]) < len(arguments) else mark[0]

        return _PLACEHOLDER.sub(filled, text)

    def _anchor(self, location: Node) -> Anchor | None:
        physical = location.node("physicalLocation")
        artifact, region = physical.node("artifactLocation"), physical.node("region")
        if "uri" not in artifact:
            artifact = _at(self._artifacts, artifact.number("index", -1)).node("location")
        first, last = region.number("startLine"), region.number("endLine")
        # The end column is exclusive, so column 1 leaves its line out.
        last -= region.number("endColumn") == 1
        return anchor_at(self._path(artifact), first, last)

    def _path(self, artifact: Node) -> str:
        """A base that the log does not define is taken as the repository's top."""
        uri, seen = artifact.text("uri"), set()
        while uri and not _ABSOLUTE.match(uri) and (base := artifact.text("uriBaseId")) not in seen:
            seen.add(base)
            artifact = self._run.node("originalUriBaseIds").node(base)
            if folder := artifact.text("uri"):
                uri = f"{folder.removesuffix('/')}/{uri}"
        return unquote(uri[scheme.end() :] if (scheme := _FILE_SCHEME.match(uri)) else uri)


def _related(result: Node) -> list[Node]:
    """The places that explain a result: those it names, and where a flow of data starts."""
    flows = [f for flow in result.nodes("codeFlows")[:1] for f in flow.nodes("threadFlows")[:1]]
    starts = [step.node("location") for flow in flows for step in flow.nodes("locations")[:1]]
    return [*result.nodes("relatedLocations"), *starts]


def _at(nodes: list[Node], index: int) -> Node:
    return nodes[index] if 0 <= index < len(nodes) else Node({}, 0)
