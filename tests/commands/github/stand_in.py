"""A stand-in for GitHub: one pull request, served on a Unix socket, over a bare repository."""

import json
import re
import socketserver
from http.server import BaseHTTPRequestHandler
from itertools import count
from urllib.parse import parse_qs, urlsplit

from tests.support import Repo

HOST, SLUG, NUMBER = "github.localhost", "acme/uploads", 7
PROJECT_URL = f"http://{HOST}/{SLUG}"
PULL_URL = f"{PROJECT_URL}/pull/{NUMBER}"
PULL, ISSUE = f"/repos/{SLUG}/pulls/{NUMBER}", f"/repos/{SLUG}/issues/{NUMBER}"
PAGE, MAX_BODY = 100, 65_536


class Refusal(Exception):
    def __init__(self, status, message, *errors):
        self.status = status
        self.body = {"message": message, **({"errors": list(errors)} if errors else {})}


class Hub:
    """`author` is the checkout that the pull request is pushed from."""

    def __init__(self, folder, files):
        self.author = Repo.init(folder / "author")
        self.base = self.author.commit(files, "Start")
        self.bare = Repo(folder / "uploads.git")
        self.author.git("clone", "-q", "--bare", ".", self.bare.path)
        self.author.git("switch", "-qc", "retry")
        self.title, self.description, self.state = "Retry uploads", "Adds back-off.", "open"
        self.head, self.fork, self.branch = None, SLUG, "retry"
        self.login, self.pull_author = "reviewer", "worker-1"
        self.comments, self.reviews, self.discussion = [], [], []
        self.flags, self.issues, self.linked = {}, {}, []
        self.checks, self.requests = [[]], []
        # Called with each request before and after it takes effect; may raise a Refusal.
        self.before = self.after = lambda method, path, data: None
        self._ids = count(5_000_000_001)

    def push(self, files=None, amend=False):
        self.author.write(files or {})
        self.author.git("add", "-A")
        again = ["--amend"] if amend else []
        self.author.git("commit", "-q", "--allow-empty", *again, "-m", f"Work {next(self._ids)}")
        self.author.git("push", "-qf", self.bare.path, f"HEAD:refs/pull/{NUMBER}/head")
        self.head = self.author.git("rev-parse", "HEAD")
        return self.head

    def forget_old_heads(self):
        self.bare.git("gc", "-q", "--prune=now")

    def _post(self, into, body, login, **more):
        number = next(self._ids)
        time = f"2026-01-01T00:00:00.{number}Z"
        made = {"id": number, "node_id": f"N{number}", "body": body, "created_at": time}
        made |= {"user": login and {"login": login}, "submitted_at": time, **more}
        into.append(made)
        return made

    def thread(self, body, line=None, path="retry.py", commit=None, login="colleague", **more):
        place = {"path": path, "original_commit_id": commit or self.head, "original_line": line}
        place |= {"commit_id": self.head, "line": None, "subject_type": "line" if line else "file"}
        return self._post(self.comments, body, login, **place | more)

    def reply(self, first, body, login="worker-1"):
        place = {k: first[k] for k in ("path", "original_commit_id", "original_line")}
        return self._post(self.comments, body, login, in_reply_to_id=first["id"], **place)

    def review(self, body, state="COMMENTED", commit=None, login="colleague"):
        return self._post(self.reviews, body, login, state=state, commit_id=commit or self.head)

    def say(self, body, login="colleague"):
        return self._post(self.discussion, body, login)

    @property
    def writes(self):
        return [r for r in self.requests if r[0] != "GET" and r[1] != "/graphql"]

    def answer(self, method, path, data):
        if path == "/graphql":
            return self._graphql(data["query"], data.get("variables", {}))
        if method == "GET":
            return self._get(path)
        if len(data["body"]) > MAX_BODY:
            raise Refusal(422, "Validation Failed", {"message": "Body is too long"})
        if (method, path) == ("POST", f"{PULL}/reviews"):
            return self._submit(data)
        if (method, path) == ("POST", f"{ISSUE}/comments"):
            return self.say(data["body"], self.login or "actions[bot]")
        [comment] = [c for c in self.discussion if path.endswith(f"/issues/comments/{c['id']}")]
        comment["body"] = data["body"]
        return comment

    def _get(self, path):
        if path == "/user" and self.login is None:
            raise Refusal(403, "Resource not accessible by integration")
        known = {
            "/user": {"login": self.login},
            PULL: self._pull(),
            f"{PULL}/comments": self.comments,
            f"{PULL}/reviews": self.reviews,
            f"{ISSUE}/comments": self.discussion,
            **{f"/repos/{SLUG}/issues/{n}": issue for n, issue in self.issues.items()},
        }
        if path not in known:
            raise Refusal(404, "Not Found")
        return known[path]

    def _pull(self):
        return {
            "title": self.title,
            "body": self.description,
            "state": self.state,
            "html_url": PULL_URL,
            "user": {"login": self.pull_author},
            "head": {"sha": self.head, "ref": self.branch, "repo": {"full_name": self.fork}},
            "base": {"sha": self.base, "ref": "main", "repo": {"full_name": SLUG}},
        }

    def _submit(self, data):
        login = self.login or "actions[bot]"
        if data["event"] != "COMMENT" and login == self.pull_author:
            raise Refusal(422, "Unprocessable Entity", "Can not approve your own pull request")
        commit, comments = data.get("commit_id", self.head), data.get("comments", [])
        if commit not in self.bare.git("rev-list", self.head).split():
            raise Refusal(422, "Unprocessable Entity", "The commit is not part of the pull request")
        for one in comments:
            if len(one["body"]) > MAX_BODY or not self._in_a_hunk(commit, one):
                raise Refusal(422, "Unprocessable Entity", "Line could not be resolved")
        for one in comments:
            start = {"original_start_line": one.get("start_line")}
            self.thread(one["body"], one["line"], one["path"], commit, login, **start)
        states = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}
        return self.review(data["body"], states.get(data["event"], "COMMENTED"), commit, login)

    def _in_a_hunk(self, commit, comment):
        patch = self.bare.git("diff", f"{self.base}...{commit}", "--", comment["path"])
        first, last = comment.get("start_line", comment["line"]), comment["line"]
        hunks = re.findall(r"(?m)^@@ \S+ \+(\d+),?(\d*)", patch)
        return any(int(at) <= first and last < int(at) + int(n or 1) for at, n in hunks)

    def _graphql(self, query, variables):
        if "reviewThreads" in query:
            pull = {"reviewThreads": self._threads(int(variables["endCursor"] or 0))}
        elif "closingIssuesReferences" in query:
            pull = {"closingIssuesReferences": {"nodes": [self.issues[n] for n in self.linked]}}
        else:
            rows = self.checks.pop(0) if len(self.checks) > 1 else self.checks[0]
            rollup = {"statusCheckRollup": {"contexts": {"nodes": rows}}}
            pull = {"headRefOid": self.head, "statusCheckRollup": {"nodes": [{"commit": rollup}]}}
        return {"data": {"repository": {"pullRequest": pull}}}

    def _threads(self, start):
        firsts = [comment for comment in self.comments if "in_reply_to_id" not in comment]
        nodes = [
            {
                "comments": {"nodes": [{"id": c["node_id"], "fullDatabaseId": str(c["id"])}]},
                **self.flags.get(c["id"], {}),
            }
            for c in firsts[start : start + PAGE]
        ]
        more = {"hasNextPage": start + PAGE < len(firsts), "endCursor": str(start + PAGE)}
        return {"totalCount": len(firsts), "pageInfo": more, "nodes": nodes}


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        hub, url = self.server.hub, urlsplit(self.path)
        data = json.loads(self._body() or "null")
        hub.requests.append((self.command, url.path, data))
        status, link = 200, None
        try:
            if not self.headers["Authorization"]:
                raise Refusal(401, "Requires authentication")
            hub.before(self.command, self.path, data)
            body = hub.answer(self.command, url.path, data)
            hub.after(self.command, self.path, data)
        except Refusal as refusal:
            status, body = refusal.status, refusal.body
        if isinstance(body, list):
            page = int(parse_qs(url.query).get("page", [1])[0])
            if len(body) > page * PAGE:
                link = f'<http://api.{HOST}{url.path}?page={page + 1}>; rel="next"'
            body = body[(page - 1) * PAGE : page * PAGE]
        sent = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(sent)))
        if link:
            self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(sent)

    do_GET = do_POST = do_PATCH = handle_any

    def _body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *_):
        pass


class Server(socketserver.UnixStreamServer):
    def __init__(self, socket, hub):
        super().__init__(str(socket), Handler)
        self.hub = hub
