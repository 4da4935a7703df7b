"""Seeded damage to bytes and to JSON."""

import json

PIECES = [
    *(b"\n", b"\r\n", b"\0", b"\xff", b"\xef\xbb\xbf", b'"', b"'", b"\\", b"\\ud800", b"\\u0000"),
    *(
        b"{",
        b"}",
        b"[",
        b"]",
        b",",
        b"=",
        b".",
        b"-",
        b"../",
        b"null",
        b"NaN",
        b"1e999",
        b"\x1b[2J",
    ),
    *(b"9" * 5_000, b"[" * 3_000, b'{"a":' * 3_000, b"a." * 3_000, b"@@ -1,999999999 +1 @@\n"),
]
VALUES = [
    *(None, True, 0, -1, 2**70, 1.5, "", "--output=x", "../x", "\ud800", "\0", "\x1b[2J", "F1"),
    *([], {}, [[]], [None], [{}], ["-x"], {"a": 1}, "a" * 64, "0" * 40, f"sha256:{'a' * 64}"),
]


def damaged_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 5))):
        at, span = random.randrange(len(data) + 1), random.choice((0, 1, 8, 80))
        source = random.randrange(len(data) + 1)
        choices = (b"", random.choice(PIECES), random.randbytes(1), data[source : source + 60])
        data[at : at + span] = random.choice(choices)
    return bytes(data[: random.randrange(len(data) + 1)] if random.random() < 0.1 else data)


def damaged_json(value, random):
    """A copy with one value replaced or dropped, at any depth."""
    copy = json.loads(json.dumps(value))
    places, nodes = [], [copy]
    for node in nodes:
        for key in node if isinstance(node, dict) else range(len(node)):
            places.append((node, key))
            nodes += [node[key]] * isinstance(node[key], dict | list)
    node, key = random.choice(places)
    if random.random() < 0.15:
        del node[key]
    else:
        node[key] = random.choice(VALUES)
    return copy


def damaged_json_lines(data, random):
    """Half of the time the damage is still JSON, so that it gets past the first check."""
    if random.random() < 0.5:
        return damaged_bytes(data, random)
    lines = data.splitlines()
    at = random.randrange(len(lines))
    value = damaged_json(json.loads(lines[at]), random)
    lines[at] = json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
    return b"\n".join(lines) + b"\n"
