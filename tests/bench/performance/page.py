"""Writes measurements between the marks of a Markdown page."""

import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Row:
    """Times are in milliseconds. The first of `cells` is the one that `peers` are set against."""

    work: str
    cells: dict[str, float | str]
    peers: dict[str, float] = field(default_factory=dict)
    only_if_lost: bool = False

    def lag(self) -> float:
        """Our time over the fastest peer's."""
        return float(next(iter(self.cells.values()))) / min(self.peers.values()) if self.peers else 0


def text(cell: float | str) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def markdown(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def peers_text(row: Row, most: int = 2) -> str:
    fastest = sorted(row.peers.items(), key=lambda peer: peer[1])[:most]
    return "; ".join(f"{name} {text(ms)}" for name, ms in fastest)


class Page:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.text = file.read_text()
        self.rows: list[Row] = []

    def put(self, mark: str, content: str) -> None:
        print(content, flush=True)
        between = re.compile(f"(?<=<!-- {mark} -->\n).*?<!-- end -->", re.DOTALL)
        self.text, count = between.subn(lambda _: f"{content}\n<!-- end -->", self.text)
        if count != 1:
            raise LookupError(f"{self.file} needs one place marked '{mark}'")
        self.file.write_text(self.text)

    def put_table(self, mark: str, rows: list[Row]) -> None:
        self.rows += rows
        columns = list(dict.fromkeys(name for row in rows for name in row.cells))
        width = 1 + len(columns) + any(row.peers for row in rows)
        lines = [
            [row.work, *(text(row.cells.get(name, "")) for name in columns), peers_text(row)][:width]
            for row in rows
            if not row.only_if_lost
        ]
        self.put(mark, markdown(["Work", *columns, "Fastest peers"][:width], lines))

    def put_losses(self, mark: str) -> None:
        lost = sorted((row for row in self.rows if row.lag() > 1.05), key=Row.lag, reverse=True)
        lines = [[row.work, min(row.peers, key=row.peers.__getitem__), f"{row.lag():.1f}"] for row in lost]
        self.put(mark, markdown(["Work", "Is faster with", "Times as fast"], lines))
