"""Times a cold start, many clients during a sync, and memory over many requests. Linux only."""

import argparse
import json
import random
import re
import selectors
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from rig import Rig, rig
from wire import Params, Wire, connected

from bench import SELECT, row, shown, table

CLIENTS = 64
A_SECOND = 500
SECONDS = 20
REQUESTS = 100_000


def searches(wire: Wire, items: int, chance: random.Random) -> Iterator[Params]:
    """One to three words that some item has. A fifth are filtered, and a tenth end mid-word."""
    found = wire.fields(chance.sample(range(1, items), 900))
    while True:
        fields = chance.choice(found)
        text = fields["System.Title"] + chance.choice(["", fields.get("System.Description", "")])
        words = re.findall(r"\w{3,}", re.sub(r"<.*?>|&\w+;", " ", text)) or ["gate"]
        query = " ".join(chance.sample(words, min(len(words), chance.randint(1, 3))))
        types = [fields["System.WorkItemType"]] if chance.random() < 0.2 else []
        yield {"query": query[:-1] if chance.random() < 0.1 else query, "types": types}


def cold_starts(bench: Rig, asked: Iterator[Params]) -> None:
    """A mirror is fresh for a minute after its last check. An older one asks the service first."""
    bench.run(bench.ado("sync"))
    times = []
    for search in islice(asked, 30):
        bench.run(bench.ado("daemon stop"))
        times.append(bench.once([*bench.ado("search"), search["query"]])[0])
    report("No daemon, to the end of a search", times)


def crowd(bench: Rig, asked: Iterator[Params], when: str) -> None:
    """Each is timed from when it was due, so that a stall cannot hide by slowing the asking."""
    total, failed = A_SECOND * SECONDS, 0
    times: list[float] = []
    with ExitStack() as stack, selectors.DefaultSelector() as ready:
        wires = [stack.enter_context(connected(bench)) for _ in range(CLIENTS)]
        for wire in wires:
            ready.register(wire.link, selectors.EVENT_READ, (wire.link, bytearray()))
        waiting = [{"context": wires[0].context, **it} for it in islice(asked, total)]
        began, sent = time.perf_counter(), 0
        while len(times) < total:
            while sent < total and time.perf_counter() >= began + sent / A_SECOND:
                wires[sent % CLIENTS].send("search", waiting[sent], sent)
                sent += 1
            for key, _ in ready.select(1 / A_SECOND):
                link, unread = key.data
                *lines, unread[:] = (unread + link.recv(1 << 16)).split(b"\n")
                for reply in map(json.loads, lines):
                    failed += "error" in reply
                    times.append(time.perf_counter() - began - reply["id"] / A_SECOND)
    report(f"{CLIENTS} clients, {A_SECOND} searches a second, {when}", times, failed)


def report(work: str, times: list[float], failed: int = 0) -> None:
    p99 = sorted(times)[len(times) * 99 // 100]
    row(work, f"{len(times):,}", failed, shown(statistics.median(times)), shown(p99))


def memory(bench: Rig, asked: Iterator[Params], items: int, chance: random.Random) -> str:
    """A hundred requests to a connection, of every cheap kind, with some that fail."""
    held = []
    for done in range(100, REQUESTS + 1, 100):
        with connected(bench) as wire:
            for _ in range(10):
                item, search = chance.randrange(1, items), next(asked)
                for method, params in [
                    ("search", search),
                    ("show", {"target": str(item)}),
                    ("show", {"target": str(items + item)}),
                    ("children", {"id": str(item)}),
                    ("wi.get", {"ids": [str(item)]}),
                    ("wi.get", {"ids": [str(item)], "local": True}),
                    ("wiql", {"query": f"{SELECT}[System.Parent] = {item}", "local": True}),
                    ("editor.complete", {"typed": search["query"][:5]}),
                    ("editor.describe", {"reference": f"#{item}", "whole": False}),
                    ("tools.call", {"name": "search", "arguments": next(asked)}),
                ]:
                    wire.exchange(method, {"context": wire.context, **params})
        if done % (REQUESTS // 5) == 0:
            held.append(f"{bench.daemon_megabytes('VmRSS'):.0f}")
    return f"After each {REQUESTS // 5:,} requests, the daemon held {', '.join(held)} MB."


def measure(bench: Rig, items: int, chance: random.Random) -> None:
    with connected(bench) as wire:
        asked = searches(wire, items, chance)
        next(asked)
    table(f"Load, {items:,} items", "Work", "Times", "Failed", "Median", "p99")
    cold_starts(bench, asked)
    crowd(bench, asked, "at rest")
    held = memory(bench, asked, items, chance)
    with bench.start(bench.ado("sync --full")) as sync:
        crowd(bench, asked, "during a full sync")
        if sync.poll() is not None:
            raise RuntimeError("the sync ended before the searches did: give more --items")
        sync.terminate()
    print(f"\n{held} Its peak, with the sync, was {bench.daemon_megabytes('VmHWM'):.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=2027)
    given = parser.parse_args()
    with rig(given.binary.resolve(), given.items, 0, given.seed) as bench:
        bench.run(bench.ado("sync *"))
        measure(bench, given.items, random.Random(given.seed))


if __name__ == "__main__":
    main()
