"""Measures `ado mcp` beside Microsoft's MCP server, and prints a Markdown table. Linux only.

That server does not start without keytar's native module. Where npm cannot download one, it builds
it, which needs libsecret's headers.
"""

import argparse
import html
import json
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import quote

from rig import Rig, rig

from bench import RTT_MS, row, shown, table

ITEM = 7

# Both run inside Microsoft's server before its own code. Every connection passes through the first.
LOOPBACK_ONLY = """
import net from "node:net";
const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...given) {
  const { host } = given.flat()[0];
  if (host !== "127.0.0.1") throw new Error(`the benchmark allows no connection to ${host}`);
  return connect.apply(this, given);
};
"""
# It has no setting for the service's address, so that one constant is replaced as it loads.
AT_THE_DEMO = """
import { registerHooks } from "node:module";
registerHooks({ load(url, context, next) {
  const loaded = next(url, context);
  if (!url.endsWith("/@azure-devops/mcp/dist/index.js")) return loaded;
  const address = `"https://dev.azure.com/" + orgName`;
  return { ...loaded, source: String(loaded.source).replace(address, "process.env.ADO_ORG") };
} });
"""

Calls = list[tuple[str, dict[str, object]]]


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    last_id: int = 0

    def send(self, **message: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, **params: object) -> Any:
        assert self.process.stdout
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return json.loads(self.process.stdout.readline())["result"]

    def texts(self, calls: Calls) -> list[str]:
        results = [self.request("tools/call", name=name, arguments=it) for name, it in calls]
        if any(result.get("isError") for result in results):
            raise RuntimeError(results)
        return [part.get("text", "") for result in results for part in result["content"]]

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1000


@contextmanager
def started(bench: Rig, command: list[str]) -> Iterator[Server]:
    environment = bench.environment | {"ADO_MCP_AUTH_TOKEN": bench.environment["ADO_PAT"]}
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=bench.folder, env=environment, stdin=pipe, stdout=pipe, stderr=nowhere
    ) as process:
        try:
            server, us = Server(process), {"name": "bench", "version": "1"}
            server.request(
                "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=us
            )
            server.send(method="notifications/initialized")
            yield server
        finally:
            process.terminate()


def microsoft(package: Path, preamble: str) -> list[str]:
    node = shutil.which("node") or "node"
    module = f"data:text/javascript,{quote(preamble)}"
    # Given a tenant, it does not look one up.
    options = ["demo", "--authentication", "envvar", "--tenant", "none"]
    return [node, "--import", module, str(package / "dist" / "index.js"), *options]


@dataclass
class Figures:
    start: float
    tools: list[Any]
    megabytes: float
    read: float
    requests: int
    texts: list[str]


def measure(bench: Rig, plain: list[str], pointed: list[str], calls: Calls, runs: int) -> Figures:
    starts, reads = [], []
    for _ in range(runs):
        began = time.perf_counter()
        with started(bench, plain) as server:
            tools = server.request("tools/list")["tools"]
            starts.append(time.perf_counter() - began)
    with started(bench, pointed) as server:
        server.request("tools/list")
        server.texts(calls)
        megabytes = server.megabytes()
        bench.control("DELETE")
        for _ in range(runs):
            began = time.perf_counter()
            texts = server.texts(calls)
            reads.append(time.perf_counter() - began)
    requests = bench.control("GET")["total"] // runs
    return Figures(median(starts), tools, megabytes, median(reads), requests, texts)


def lost_words(ours: str, theirs: list[str]) -> set[str]:
    """Words of the item's title, rich text and comments that only Microsoft's answer has."""
    item, discussion = (json.loads(text[text.index("{") : text.rindex("}") + 1]) for text in theirs)
    prose = [it for it in item["fields"].values() if isinstance(it, str) and "</" in it]
    prose += [item["fields"]["System.Title"], *(it["text"] for it in discussion["comments"])]
    # A mention is stored as an id in angle brackets, and goes with the tags.
    words = re.findall(r"\w+", html.unescape(re.sub(r"<[^>]*>", " ", " ".join(prose))))
    return set(words) - set(re.findall(r"\w+", ours))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of ado")
    parser.add_argument("package", type=Path, help="the folder node_modules/@azure-devops/mcp")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    package = options.package.resolve()
    with rig(options.binary.resolve(), 1_000, RTT_MS, seed=2027) as bench:
        where = {"project": bench.environment["ADO_PROJECT"]}
        our_calls: Calls = [("work_item_get", {"ids": [str(ITEM)], "comments": True})]
        their_calls: Calls = [
            ("wit_work_item", {"action": "get", "id": ITEM, "expand": "Relations", **where}),
            ("wit_work_item", {"action": "list_comments", "workItemId": ITEM, **where}),
        ]
        ours = measure(bench, bench.ado("mcp"), bench.ado("mcp"), our_calls, options.runs)
        daemon = bench.daemon_megabytes("VmRSS")
        plain = microsoft(package, LOOPBACK_ONLY)
        pointed = microsoft(package, LOOPBACK_ONLY + AT_THE_DEMO)
        theirs = measure(bench, plain, pointed, their_calls, options.runs)

    def compare(
        what: str, figure: Callable[[Figures], float], show: Callable[[float], str]
    ) -> None:
        row(what, show(figure(ours)), show(figure(theirs)), f"{figure(theirs) / figure(ours):.1f}x")

    def size(*texts: str) -> float:
        return sum(len(text.encode()) for text in texts) / 1000

    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    table(f"MCP, {RTT_MS} ms round trip", "", "ado", "Microsoft", "Ratio")
    compare("Start to `tools/list`", lambda it: it.start, shown)
    row("Tools", len(ours.tools), len(theirs.tools), "")
    compare("Their definitions", lambda it: size(compact(it.tools)), "{:.1f} KB".format)
    compare("Memory per client, after one read", lambda it: it.megabytes, "{:.1f} MB".format)
    compare("An item with its links and comments", lambda it: it.read, shown)
    row("Tool calls for that", len(our_calls), len(their_calls), "")
    row("Requests for that", ours.requests, theirs.requests, "")
    compare("The answer", lambda it: size(*it.texts), "{:.1f} KB".format)
    lost = ", ".join(sorted(lost_words(ours.texts[0], theirs.texts))) or "none"
    print(f"\nWords of the item's text that ado's answer lacks: {lost}.")
    print(f"The daemon, which all clients share, held {daemon:.0f} MB.")


if __name__ == "__main__":
    main()
