"""Merges the releases of one provider into its table. docs/contributing/provider-schemas.md has the format."""

import gzip
import json
import re
from typing import Any

from .model import Member, Trait, Types

# A run inflates one such piece for each type that it meets.
CHUNK_BYTES = 8_000
# The members of one name, by the position of their release.
Versions = dict[int, Member]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


class Merger:
    """Flattens one type into a list of blocks. A block follows those it holds, and equal blocks are stored once."""

    def __init__(self, kinds: set[str], last: int) -> None:
        self.kinds, self.last = kinds, last
        self.blocks: dict[str, int] = {}

    def block(self, members: dict[str, Versions]) -> int:
        rows = [row for name in sorted(members) for row in self.variants(name, members)]
        return self.blocks.setdefault(compact(rows), len(self.blocks))

    def variants(self, name: str, siblings: dict[str, Versions]) -> list[list[Any]]:
        versions = siblings[name]
        inner: dict[str, Versions] = {}
        for release, member in versions.items():
            for inner_name, inner_member in member.members.items():
                inner.setdefault(inner_name, {})[release] = inner_member
        held = self.block(inner) + 1 if inner else 0
        successor = self.successor(name, siblings)
        rows: list[list[Any]] = []
        for release, member in versions.items():
            limits = member.limits | {"successor": successor} if successor else member.limits
            form = [member.traits, member.shape, held if member.members else 0, limits]
            if same := next((row for row in rows if row[2:] == form), None):
                same[1] |= 1 << release
            else:
                rows.append([name, 1 << release, *form])
        return [row if row[5] else row[:5] if row[4] else row[:4] for row in rows]

    def successor(self, name: str, siblings: dict[str, Versions]) -> str | None:
        """The one name that the deprecation mentions, or else a later sibling that is made of the same words."""
        versions = siblings[name]
        if max(versions) == self.last and not versions[self.last].deprecation:
            return None
        notice = next((member.deprecation for member in reversed(versions.values()) if member.deprecation), "")
        advice = re.search(r"(?i)\b(?:use|favou?r of|replaced (?:by|with)|superseded by|renamed to)\b(.*)", notice)
        words = re.findall(r"""([`'"]?)\b([a-z][a-z0-9_]*)\b""", advice[1]) if advice else []
        is_advised = set(words[:2]) | {(quote, word) for quote, word in words if quote or "_" in word}
        known = {word for _, word in is_advised if word in siblings or word in self.kinds}
        if len(known := known - {name, name.removeprefix("data.")}) == 1:
            return str(known.pop())
        last = max(versions)
        later = [other for other, its in siblings.items() if max(its) > last]
        return next((other for other in later if stems(other) == stems(name)), None)


def stems(name: str) -> set[str]:
    """`enable_http2` and `http2_enabled` have the same."""
    return {"enable" if word == "enabled" else word for word in name.split("_")}


def write(releases: list[tuple[dict[str, Any], Types]]) -> bytes:
    """`releases` are the header entry and the types of each release, oldest first."""
    if len(releases) > 64:
        raise ValueError("a table holds at most 64 releases")
    merged: dict[str, Versions] = {}
    for position, (_, types) in enumerate(releases):
        for kind, member in types.items():
            merged.setdefault(kind, {})[position] = member
    names = {kind.removeprefix("data.") for kind in merged}
    chunks: list[tuple[str, str]] = []
    for kind in sorted(merged):
        for member in merged[kind].values():
            member.traits |= Trait.BLOCK
        merger = Merger(names, len(releases) - 1)
        merger.block({kind: merged[kind]})
        line = "\t".join([kind, *merger.blocks]) + "\n"
        if chunks and len(chunks[-1][1]) + len(line) < CHUNK_BYTES:
            chunks[-1] = (chunks[-1][0], chunks[-1][1] + line)
        else:
            chunks.append((kind, line))
    kinds = pack(compact([[kind, sum(1 << at for at in merged[kind])] for kind in sorted(merged)]) + "\n")
    packed = [(first, pack(text)) for first, text in chunks]
    header = {
        "releases": [entry for entry, _ in releases],
        "kinds": len(kinds),
        "chunks": [[first, len(data)] for first, data in packed],
    }
    return b"".join([pack(compact(header) + "\n"), kinds, *(data for _, data in packed)])


def pack(text: str) -> bytes:
    return gzip.compress(text.encode(), mtime=0)
