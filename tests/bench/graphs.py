"""Times `visualize graph` from a warm daemon's mirror, and prints a Markdown table."""

import argparse
import json
from pathlib import Path

from rig import Rig, rig

from bench import row, shown, table

TEXTS = ["tree", "markdown", "graphviz", "graph", "graphml", "mermaid-flowchart", "mermaid-gantt"]


def first(count: int) -> str:
    query = f"SELECT [System.Id] FROM WorkItems WHERE [System.Id] <= {count}"
    return f"visualize graph --local --depth 0 --wiql '{query}'"


def measure(bench: Rig, command: str, formats: list[str], target: str) -> None:
    graph = json.loads(bench.run(bench.ado(f"{command} --json")))
    for name in formats:
        seconds = bench.median(bench.ado(f"{command} --format {name}"), runs=3)
        row(
            f"`{name}`",
            f"{len(graph['nodes']):,}",
            f"{len(graph['links']):,}",
            shown(seconds),
            target,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of ado")
    parser.add_argument("--items", type=int, default=10_000, help="the size of the text graphs")
    options = parser.parse_args()
    with rig(options.binary.resolve(), options.items, 0, 2027) as bench:
        bench.run(bench.ado("sync '*' --no-wiki"))
        table("Graphs", "Format", "Items", "Links", "Time", "Target")
        measure(bench, "visualize graph --ids 1", ["tree"], "")
        measure(bench, first(options.items), TEXTS, "500 ms")
        measure(bench, first(500), ["svg", "html"], "2 s")
        if options.items > 5_000:
            measure(bench, first(5_000), ["svg"], "")
            refused = bench.median(
                bench.ado(f"{first(options.items)} --format svg"), runs=3, codes=(2,)
            )
            row("`svg`, refused", f"{options.items:,}", "", shown(refused), "at once")


if __name__ == "__main__":
    main()
