"""Seeded edits of a source file that remember where every line went."""

import re
import textwrap
from dataclasses import dataclass, field

NAME = re.compile(r"[A-Za-z_]\w+")
BREAK = re.compile(r"(?<=[,(=])\s*(?=\S)|\s+(?=[&|+?:{]|throws\b)|(?<=\))(?=\.)")
PROSE = re.compile(r"(\s*(?:\*|//|#) )([A-Za-z].*)")
OPERATORS = ("==", "!=", "<=", ">=", "&&", "||")
LITERAL = re.compile(rf"""\b\d+\b|"[^"]*"|'[^']*'|{"|".join(map(re.escape, OPERATORS))}""")


@dataclass(eq=False)
class Line:
    text: str
    origins: list[int] = field(default_factory=list)


def indent_of(text):
    return text[: len(text) - len(text.lstrip())]


class Editor:
    """Applies edits in clusters, as people do. `kinds` names the last edit of each old line."""

    def __init__(self, lines, rng, hard=False):
        self.rng, self.hard = rng, hard
        self.original = lines
        self.lines = [Line(text, [n]) for n, text in enumerate(lines)]
        self.kinds = {}
        self.names = NAME.findall("\n".join(lines)) or ["name"]
        self.fresh = sorted(set(self.names))

    def run(self, clusters):
        shares = {
            self.edit: 30, self.rewrite: 6, self.split: 8, self.join: 6, self.refill: 4,
            self.reindent: 4, self.swap: 4, self.move: 3, self.delete: 6, self.replace: 5,
            self.insert: 10, self.copy: 8, self.rename: 2,
        }  # fmt: skip
        if self.hard:
            shares |= {
                self.retune: 8, self.comment_out: 2, self.unwrap: 3, self.extract: 2,
                self.swap_blocks: 2, self.edit_and_quote: 3, self.delete_one: 6,
                self.add_sibling: 6, self.reword_block: 3, self.supplant: 6,
                self.sort_anew: 4,
            }  # fmt: skip
        for _ in range(clusters):
            centre = self.rng.randrange(len(self.lines))
            for edit in self.rng.choices(list(shares), shares.values(), k=self.rng.randint(1, 7)):
                at = centre + self.rng.randint(-5, 5)
                if 0 <= at < len(self.lines) - 1 and NAME.search(self.lines[at].text):
                    edit(at)
        return self

    def texts(self):
        return [line.text for line in self.lines]

    def truth(self):
        """The new line on which each surviving old line starts."""
        return {old: n for n, line in enumerate(self.lines) for old in line.origins}

    def mark(self, lines, kind):
        self.kinds.update({old: kind for line in lines for old in line.origins})

    def mutated(self, text, times):
        for _ in range(times):
            names = list(NAME.finditer(text))
            if not names:
                break
            found, other = self.rng.choice(names), self.rng.choice(self.fresh)
            name = found[0]
            forms = [other, other, name + other.title(), f"{other}.{name}", f"{other}({name})"]
            forms += [f"{name}, {other}", f"{other} {name}", f"{name}.{other}()"]
            forms += [""] * (len(names) > 2)
            text = text[: found.start()] + self.rng.choice(forms) + text[found.end() :]
        return text

    def block(self, at, longest):
        """From `at` to the end of what it opens, or else a few lines."""
        depth = len(indent_of(self.lines[at].text))
        for end in range(at + 1, min(at + longest, len(self.lines))):
            text = self.lines[end].text
            if text.strip() and len(indent_of(text)) <= depth:
                if end > at + 1:
                    return slice(at, end + text.lstrip().startswith("}"))
                break
        return slice(at, at + self.rng.randint(1, 4))

    def borrowed(self, at, count):
        """New lines that look like others in the file."""
        start = self.rng.randrange(len(self.original))
        texts = textwrap.dedent("\n".join(self.original[start : start + count])).split("\n")
        margin = indent_of(self.lines[at].text)
        return [Line(margin + self.mutated(text, self.rng.randint(1, 3))) for text in texts]

    def edit(self, at):
        for line in self.lines[at : at + self.rng.choice((1, 1, 2, 3))]:
            before, line.text = line.text, self.mutated(line.text, self.rng.randint(1, 3))
            if line.text != before:
                self.mark([line], "edited")

    def rewrite(self, at):
        line = self.lines[at]
        words, others = line.text.split(), self.borrowed(at, 1)[0].text.split()
        half = (len(words) + 1) // 2
        if len(words) > 2:
            kept = self.rng.choice(
                (words[:half] + others[len(others) // 2 :], others[:2] + words[-half:])
            )
            line.text = indent_of(line.text) + " ".join(kept)
            self.mark([line], "half rewritten")

    def rename(self, at):
        name = self.rng.choice(NAME.findall(self.lines[at].text))
        if self.names.count(name) <= 25:
            other = self.mutated(name, 1)
            for line in self.lines:
                line.text, count = re.subn(rf"\b{name}\b", other, line.text)
                self.mark([line] * count, "renamed")

    def split(self, at):
        line = self.lines[at]
        text = self.mutated(line.text, self.rng.random() < 0.3)
        places = [found.end() for found in BREAK.finditer(text) if text[: found.start()].strip()]
        if places and len(line.origins) == 1:
            cuts = sorted(self.rng.sample(places, min(len(places), self.rng.randint(1, 4))))
            line.text = text[: cuts[0]].rstrip()
            pieces = [text[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
            margin = indent_of(text) + "    "
            self.lines[at + 1 : at + 1] = [Line(margin + piece.strip()) for piece in pieces]
            self.mark([line], "split")

    def join(self, at):
        group = self.lines[at : at + self.rng.choice((2, 2, 3))]
        if all(line.text.strip() for line in group):
            text = indent_of(group[0].text) + " ".join(line.text.strip() for line in group)
            origins = [old for line in group for old in line.origins]
            joined = Line(self.mutated(text, self.rng.random() < 0.3), origins)
            self.lines[at : at + len(group)] = [joined]
            self.mark(group, "joined")

    def refill(self, at):
        words, end = [], at
        while end < min(at + 6, len(self.lines)) and (prose := PROSE.match(self.lines[end].text)):
            first, *rest = prose[2].split()
            words += [(first, self.lines[end].origins), *((word, []) for word in rest)]
            margin, end = prose[1], end + 1
        if end - at > 1:
            width, filled = self.rng.choice((50, 60, 100)), []
            for word, origins in words:
                if not filled or len(filled[-1].text) + len(word) > width:
                    filled.append(Line(margin.rstrip()))
                filled[-1].text += " " + word
                filled[-1].origins += origins
            self.lines[at:end] = filled
            self.mark(filled, "refilled")

    def reindent(self, at):
        block = self.block(at, 12)
        lines, margin = self.lines[block], indent_of(self.lines[at].text)
        for line in lines:
            line.text = "    " + line.text.replace(" = ", "= ")
        opener = Line(f"{margin}if ({self.rng.choice(self.names)}) {{")
        self.lines[block] = [opener, *lines, Line(margin + "}")]
        self.mark(lines, "re-indented")

    def swap(self, at):
        line = self.lines.pop(at)
        self.lines.insert(max(0, at + self.rng.choice((-3, -2, -1, 1, 2, 3))), line)
        self.mark([line], "reordered")

    def move(self, at):
        block = self.block(at, 20)
        lines = self.lines[block]
        del self.lines[block]
        for line in lines:
            line.text = self.mutated(line.text, self.rng.random() < 0.25)
        to = self.rng.randint(0, len(self.lines))
        self.lines[to:to] = lines
        self.mark(lines, "moved")

    def delete(self, at):
        del self.lines[self.block(at, 12)]

    def replace(self, at):
        self.lines[at : at + self.rng.randint(1, 4)] = self.borrowed(at, self.rng.randint(1, 5))

    def insert(self, at):
        self.lines[at:at] = self.borrowed(at, self.rng.randint(1, 8))

    def copy(self, at):
        """Add a near copy of a block, beside it or far away."""
        block = self.block(at, 12)
        lines = self.lines[block]
        copies = [
            Line(self.mutated(line.text, line is lines[0] or self.rng.random() < 0.5))
            for line in lines
        ]
        to = self.rng.choice((block.start, block.stop, self.rng.randrange(len(self.lines))))
        self.lines[to:to] = copies
        for line in lines:
            for old in line.origins:
                self.kinds.setdefault(old, "copied")

    def retune(self, at):
        """Change the numbers, strings and operators, and leave the names."""
        line = self.lines[at]

        def other(found):
            if found[0][0] in "\"'":
                return found[0][0] + " ".join(self.rng.choices(self.fresh, k=2)) + found[0][0]
            return self.rng.choice(("0", "16", "100") if found[0].isdigit() else OPERATORS)

        before, line.text = line.text, LITERAL.sub(other, line.text, count=3)
        self.mark([line] * (line.text != before), "values changed")

    def comment_out(self, at):
        lines, margin = self.lines[self.block(at, 6)], indent_of(self.lines[at].text)
        for line in lines:
            line.text = f"{margin}// {line.text.removeprefix(margin)}"
        self.mark(lines, "commented out")

    def unwrap(self, at):
        """Drop a block's opening and closing lines, and keep what is inside."""
        block = self.block(at, 12)
        opener, *inside = self.lines[block]
        if inside and len(indent_of(inside[0].text)) > len(indent_of(opener.text)):
            inside = inside[:-1] if inside[-1].text.strip() == "}" else inside
            for line in inside:
                line.text = indent_of(opener.text) + line.text.strip()
            self.lines[block] = inside
            self.mark(inside, "re-indented")

    def extract(self, at):
        """Move a block into a new function, and call that in its place."""
        block, name = self.block(at, 12), self.rng.choice(self.fresh) + "Part"
        lines, margin = self.lines[block], indent_of(self.lines[at].text)
        call = f"{name}({', '.join(NAME.findall(lines[0].text)[-2:])})"
        self.lines[block] = [Line(f"{margin}{call};")]
        for line in lines:
            text = self.mutated(line.text, self.rng.random() < 0.3)
            line.text = "    " + text.removeprefix(margin)
        to = self.rng.randint(0, len(self.lines))
        self.lines[to:to] = [Line(f"void {call} {{"), *lines, Line("}")]
        self.mark(lines, "extracted")

    def swap_blocks(self, at):
        first = self.block(at, 12)
        if first.stop < len(self.lines):
            second = self.block(first.stop, 12)
            lines = self.lines[second] + self.lines[first]
            self.lines[at : second.stop] = lines
            self.mark(lines, "reordered")

    def edit_and_quote(self, at):
        """Edit a line, and leave its old wording somewhere else."""
        line = self.lines[at]
        before, line.text = line.text, self.mutated(line.text, 1)
        self.lines.insert(self.rng.randrange(len(self.lines)), Line(before))
        self.mark([line], "edited, quoted")

    def delete_one(self, at):
        del self.lines[at]

    def add_sibling(self, at):
        """Put a variant of a line right beside it, and perhaps edit the line too."""
        line = self.lines[at]
        sibling = Line(self.mutated(line.text, self.rng.randint(2, 4)))
        line.text = self.mutated(line.text, self.rng.random() < 0.5)
        self.lines.insert(at + self.rng.randint(0, 1), sibling)
        self.mark([line], "given a sibling")

    def reword_block(self, at):
        """Edit every line of a block, so that no neighbour is left to go by."""
        lines = self.lines[self.block(at, 12)]
        for line in lines:
            line.text = self.mutated(line.text, self.rng.randint(1, 2))
        self.mark(lines, "block reworded")

    def supplant(self, at):
        """Put an unrelated statement exactly where a line was."""
        shape = self.borrowed(at, 1)[0].text
        self.lines[at] = Line(NAME.sub(lambda _: self.rng.choice(self.fresh), shape))

    def sort_anew(self, at):
        """Edit some of a run of lines and put them in another order, as when imports move."""
        lines = self.lines[at : at + self.rng.randint(3, 7)]
        for line in lines:
            line.text = self.mutated(line.text, self.rng.random() < 0.6)
        self.lines[at : at + len(lines)] = self.rng.sample(lines, len(lines))
        self.mark(lines, "sorted anew")
