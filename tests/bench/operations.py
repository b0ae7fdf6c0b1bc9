"""Times each operation of operations.txt through the command line, MCP and the socket, and each
editor feature through LSP. Linux only.

A time is ado's own: the demo organization's share is taken off. The methods left out are named.
"""

import argparse
import json
import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import chat
import lsp
import mcp
from rig import Rig, rig
from wire import Params, Wire, connected, request_of

from bench import row, shown, table

COLUMNS = ["First time", "CLI", "MCP", "Socket", "LSP"]
METHOD = re.compile(r'\S+ \{["}]')
MOST_RUNS = 7
ENOUGH_SECONDS = 1.5
Timing = dict[str, float]
Work = Callable[[], object]


@dataclass
class Sweep:
    bench: Rig
    wire: Wire
    agent: mcp.Server
    items: list[int]
    words: list[str]
    model: str
    chance: random.Random
    runs: Iterator[int] = field(default_factory=lambda: count(1))
    methods: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        tools = self.agent.request("tools/list")["tools"]
        self.tools = {tool["name"]: tool["inputSchema"].get("properties", {}) for tool in tools}

    def operation(self, text: str) -> Timing:
        ways = {"CLI": self.by_command, "MCP": self.by_tool, "Socket": self.by_socket}
        return self.timing({name: partial(way, text) for name, way in ways.items()})

    def timing(self, ways: dict[str, Callable[[], Work | None]]) -> Timing:
        """Each way prepares one run, or gives nothing if it does not offer the operation."""
        timing: Timing = {}
        for name, prepare in ways.items():
            times: list[float] = []
            end = time.monotonic() + ENOUGH_SECONDS
            while len(times) < (MOST_RUNS if time.monotonic() < end else 2) and (work := prepare()):
                self.bench.control("DELETE")
                times.append(lsp.timed(work) - self.service_seconds())
            if times:
                timing = {"First time": times[0], **timing, name: median(times[1:])}
        return timing

    def service_seconds(self) -> float:
        """For how long it had any request in hand."""
        total = reached = 0.0
        for request in self.bench.control("GET")["requests"]:
            end = request["end_ms"] or 0
            total += max(0, end - max(request["start_ms"], reached))
            reached = max(reached, end)
        return total / 1000

    def line(self, text: str) -> str:
        item, word = self.chance.choice(self.items), self.chance.choice(self.words)
        values = {"n": next(self.runs), "item": item, "word": word, "model": self.model}
        for name, value in (values | {"org": self.bench.environment["ADO_ORG"]}).items():
            text = text.replace(f"{{{name}}}", str(value))
        while " => " in text:
            first, _, text = text.partition(" => ")
            if METHOD.match(first):
                answer = self.wire.exchange(*self.written(first)).partition(b'"result"')[2].decode()
            else:
                answer = self.bench.run(self.bench.ado(f"{first} --json"))
            for name in ["id", "chat", "name"]:
                if found := re.search(rf'"{name}": ?"?([\w-]+)', answer):
                    text = text.replace(f"{{{name}}}", found[1])
        return text

    def written(self, line: str) -> tuple[str, Params]:
        method, _, text = line.partition(" ")
        params = json.loads(text)
        return method, params | {"context": self.wire.context | params.get("context", {})}

    def request(self, text: str) -> tuple[str, Params]:
        line = self.line(text)
        if METHOD.match(line):
            request = self.written(line)
        else:
            request = request_of(self.bench, self.wire, self.bench.ado(line))
        self.methods.add(request[0])
        return request

    def by_command(self, text: str) -> Work | None:
        if METHOD.match(text.rpartition(" => ")[2]):
            return None
        return partial(self.bench.run, self.bench.ado(self.line(text)), (0, 1))

    def by_socket(self, text: str) -> Work:
        method, params = self.request(text)

        def work() -> None:
            if b'"error":' in (reply := self.wire.exchange(method, params))[:40]:
                raise RuntimeError(reply)

        return work

    def by_tool(self, text: str) -> Work | None:
        method, params = self.request(text)
        name = method.replace("wi.", "work_item.").replace("pr.", "pull_request.").replace(".", "_")
        if name not in self.tools:
            return None
        params |= params["context"].get("scope", {}) | {"dry_run": params["context"].get("dry_run")}
        params.setdefault("id", next(iter(params.get("ids", [])), None))
        given = {key: it for key, it in params.items() if key in self.tools[name] and it}
        return partial(self.agent.texts, [(name, given)])

    def features(self, editor: lsp.Editor) -> Iterator[tuple[str, Timing]]:
        """In a file that names a hundred items, and in a query."""
        text = "\n".join(f"Fixes #{item}" for item in self.items[:100])
        notes = editor.open("notes.md", text)
        query = editor.open("q.wiql", "select [System.Id] from WorkItems where [System.State] = '")
        start, at, end = lsp.position(0, 0), lsp.position(0, 8), lsp.position(99, 0)
        cursor = {"start": at, "end": at}
        asked: list[tuple[Params, str, Params]] = [
            (notes, "completion", {"position": at}),
            (notes, "hover", {"position": at}),
            (notes, "definition", {"position": at}),
            (notes, "inlayHint", {"range": {"start": start, "end": end}}),
            (notes, "documentLink", {}),
            (notes, "codeAction", {"range": cursor, "context": {"diagnostics": []}}),
            (query, "completion", {"position": lsp.position(0, 58)}),
            (query, "hover", {"position": lsp.position(0, 12)}),
            (query, "codeLens", {}),
            (query, "formatting", {"options": {"tabSize": 2, "insertSpaces": True}}),
        ]

        def timing(method: str, **params: object) -> Timing:
            return self.timing({"LSP": lambda: partial(editor.request, method, **params)})

        for document, name, params in asked:
            work = f"{name} in {Path(document['uri']).name}"
            yield work, timing(f"textDocument/{name}", textDocument=document, **params)
        yield "workspace/symbol", timing("workspace/symbol", query=self.line("{word}"))


def measure(bench: Rig, items: int, chance: random.Random, only: str) -> None:
    (bench.folder / "plan.yaml").write_text("- {type: Task, title: Planned}\n")
    # Without a token, the connection would sign in with `az`.
    projects = [{"name": bench.environment["ADO_PROJECT"], "pat": bench.environment["ADO_PAT"]}]
    theirs = {"orgs": [{"name": "pi", "url": bench.environment["ADO_ORG"], "projects": projects}]}
    (bench.folder / "pi.json").write_text(json.dumps(theirs))
    (bench.folder / "tools/.agents").mkdir(parents=True)
    (bench.folder / "tools/.agents/mcp.json").write_text('{"servers": {"a": {"command": "true"}}}')
    settings = Path(bench.environment["ADO_HOME"]) / "config.toml"
    settings.write_text('safety = "open"\n')
    listed = Path(__file__).with_suffix(".txt").read_text().splitlines()
    lines = [line for line in listed if line[:1] not in "#" and re.search(only, line)]
    with ExitStack() as stack:
        # A model may not use files in a folder that holds the home folder.
        bench.environment["HOME"] = stack.enter_context(TemporaryDirectory())
        wire = stack.enter_context(connected(bench))
        agent = stack.enter_context(mcp.started(bench, bench.ado("mcp --tools all")))
        ids = chance.sample(range(34, items), 300)
        titles = " ".join(it["System.Title"] for it in wire.fields(ids))
        words = re.findall(r"\b[a-z]{3,}\b", titles)
        model = stack.enter_context(chat.Server(("127.0.0.1", 0), chat.Model))
        threading.Thread(target=model.serve_forever, daemon=True).start()
        stack.callback(model.shutdown)
        sweep = Sweep(
            bench, wire, agent, ids, words, f"http://127.0.0.1:{model.server_port}", chance
        )
        table(f"Operations, {items:,} items", "Operation", *COLUMNS)
        timings = [report(line, sweep.operation(line)) for line in lines]
        timings += [report(*it) for it in sweep.features(stack.enter_context(lsp.started(bench)))]
        methods = json.loads(wire.exchange("rpc.discover", {}))["result"]["methods"]
    columns = [sorted(it[name] for it in timings if name in it) for name in COLUMNS]
    row("Operations", *map(len, columns))
    for label, share in [("Half take at most", 0.5), ("Nine in ten", 0.9)]:
        row(label, *(shown(it[int(len(it) * share)]) if it else "" for it in columns))
    left_out = (it["name"] for it in methods if it["name"] not in sweep.methods)
    print("\nNot timed:", ", ".join(left_out))


def report(work: str, timing: Timing) -> Timing:
    cells = (shown(timing[name]) if name in timing else "" for name in COLUMNS)
    row(f"`{work.rpartition(' => ')[2][:60]}`", *cells)
    return timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--items", type=int, action="append")
    parser.add_argument("--only", default="", help="a pattern that picks lines")
    parser.add_argument("--seed", type=int, default=2027)
    given = parser.parse_args()
    for items in given.items or [1_000, 100_000, 1_000_000]:
        with rig(given.binary.resolve(), items, 0, given.seed) as bench:
            synced, peak = bench.once(bench.ado("sync *"))[0], bench.daemon_megabytes("VmHWM")
            measure(bench, items, random.Random(given.seed), given.only)
            exported = bench.once(bench.ado("export folder"))[0]
        print(f"\nSync: {shown(synced)}, with a peak of {peak:.0f} MB. Export: {shown(exported)}.")


if __name__ == "__main__":
    main()
