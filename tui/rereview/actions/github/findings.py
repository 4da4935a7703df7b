"""Taking a pull request's threads and review bodies in as findings, each of them once."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache

from rereview.actions.github.anchoring import CommentAnchors
from rereview.actions.log.ledger import Edit
from rereview.actions.review.findings import anchor_where_possible
from rereview.actions.tracking.following import place_findings
from rereview.workspace.git.bases import Base
from rereview_core.github import comments as remarks
from rereview_core.github.log import Memory
from rereview_core.github.markers import digest, finding_in, part_in, unmarked
from rereview_core.github.replies import Comment, Post
from rereview_core.github.threads import Thread
from rereview_core.imports.kept import keeping
from rereview_core.imports.model import Candidate
from rereview_core.imports.repeats import known_finding, match_repeats
from rereview_core.log import drafts
from rereview_core.review.model import Finding, Version


class Intake:
    """`bases` has the base of each head that this clone could fetch."""

    def __init__(self, edit: Edit, memory: Memory, bases: Mapping[str, Base]) -> None:
        self._edit, self._review, self._memory = edit, edit.review, memory
        self._places = CommentAnchors(edit.workspace, edit.review, memory, bases)
        self._acting_as = cache(edit.workspace.acting_as)  # Each reads the key once.
        self._by_thread = {
            str(finding.origin["thread"]): finding
            for finding in edit.review.findings.values()
            if remarks.is_from_github(finding) and "thread" in finding.origin
        }
        self.touched: set[str] = set()
        self.notices: list[str] = []

    def take(self, threads: Sequence[Thread], reviews: Sequence[Post]) -> None:
        claims = dict.fromkeys([*self._memory.claims], remarks.DELETED)
        claims |= {self._take_thread(thread).id: thread.claim for thread in threads}
        self.touched |= {k for k in claims if claims[k] != self._memory.claims.get(k, "")}
        self._memory.claims |= claims
        for review in reviews:
            self._take_review(review)
        self.notices += self._places.notices()

    def _take_thread(self, thread: Thread) -> Finding:
        first, *replies = thread.comments
        texts, key = self._memory.texts, f"comment {first.id}"
        published, as_sent = finding_in(first.body)
        finding = self._review.findings.get(published) or self._by_thread.get(first.id)
        # When its first comment is deleted, a thread goes on under the next.
        finding = finding or self._review.findings.get(texts.get(f"thread of {first.id}", ""))
        if finding is None:
            finding, texts[key] = self._raise(first, replies), digest(unmarked(first.body))
        else:
            if as_sent:
                texts.setdefault(key, as_sent)
            self._append(finding, [self._news(comment, finding) for comment in thread.comments])
        texts |= {f"thread of {reply.id}": finding.id for reply in replies}
        return finding

    def _raise(self, first: Comment, replies: Sequence[Comment]) -> Finding:
        found = remarks.thread_candidate(first)
        version, anchor, code, aside = self._places.of(first)
        body = remarks.joined(found.body, aside, *map(self._news, replies))
        origin = remarks.origin_of(first)
        remark = drafts.NewFinding(
            found.title, body, found.severity, anchor, found.repro, code, origin
        )
        return self._raise_for(first.author, version, remark)

    def _raise_for(self, author: str, version: Version, remark: drafts.NewFinding) -> Finding:
        """In the same transaction and with the same key, under the name of whoever said it."""
        theirs = copy(self._edit)
        theirs.workspace = self._acting_as(f"{author[:100]} (GitHub)")
        event = theirs.append(drafts.raising(self._review, version, remark))
        return self._review.findings[event.id]

    def _news(self, comment: Comment, finding: Finding | None = None) -> str:
        """What to add to its finding: nothing, unless the comment is new or was edited."""
        text, key = unmarked(comment.body), f"comment {comment.id}"
        before = self._memory.texts.get(key)
        self._memory.texts[key] = digest(text)
        if before == digest(text):
            return ""
        news = remarks.addition(comment.author, "edited a comment" if before else "replied", text)
        # A signer who is not trusted here may have raised it, with this very text.
        if before is None and finding and self._holds(finding, news if comment.reply_to else text):
            return ""
        return news

    def _holds(self, finding: Finding, text: str) -> bool:
        return not finding.trusted and (text == finding.title or text in finding.body)

    def _append(self, finding: Finding, paragraphs: Sequence[str]) -> None:
        if not any(paragraphs):
            return
        changes = {"body": remarks.joined(finding.body, *paragraphs)}
        why = remarks.FROM_GITHUB
        self._edit.append(drafts.amendment(self._review, finding, changes, reason=why))
        self._touch(finding)

    def _touch(self, finding: Finding) -> None:
        self.touched.add(finding.id)
        said = f"{finding.label} has news on GitHub, and stays {finding.state}. Reopen it if due."
        if not finding.open and said not in self.notices:
            self.notices.append(said)

    def _take_review(self, post: Post) -> None:
        text, key, part = unmarked(post.body), f"review {post.id}", part_in(post.body)
        is_ours = part is not None and any(v.id == part.verdict for v in self._review.verdicts)
        if not text or is_ours or self._memory.texts.get(key) == digest(text):
            return
        self._memory.texts[key] = digest(text)
        if found := remarks.review_candidates(post):
            kept = keeping(f"imported a review by {post.author} from GitHub", text, "")
            self._edit.append(kept._replace(data={**kept.data, "github": post.id}))
            self._raise_or_repeat(post, found)

    def _raise_or_repeat(self, post: Post, found: Sequence[Candidate]) -> None:
        version, origin = self._places.version_of(post.commit), remarks.origin_of(post)
        unplaced = [drafts.NewFinding(*one[:4], one.repro, origin=origin) for one in found]
        placed = anchor_where_possible(self._edit.workspace, version, unplaced)
        for remark, earlier in zip(placed, self._repeated(placed, version), strict=True):
            if earlier is None:
                self._raise_for(post.author, version, remark)
                continue
            if remark.body.strip() not in earlier.body:
                self._append(earlier, [remarks.addition(post.author, "wrote", remark.body)])
            if earlier.origin.get("review") != post.id:
                self._edit.append(drafts.repetition(earlier, version, remark))
                self._touch(earlier)

    def _repeated(
        self, found: Sequence[drafts.NewFinding], version: Version
    ) -> list[Finding | None]:
        """A bot says the same after every push, and an edited review mostly says what it did."""
        findings = self._review.findings.values()
        placed = place_findings(self._edit.workspace, findings, version)
        known = [
            known_finding(f, placed[f.id].location if f.id in placed else None) for f in findings
        ]
        matches = match_repeats([Candidate(*remark[:4], 1) for remark in found], known)
        return [self._review.finding(m.label) if m and m.certain else None for m in matches]
