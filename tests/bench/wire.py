"""The daemon's socket, called as any program would."""

import json
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from rig import Rig

Params = dict[str, Any]


@dataclass
class Wire:
    link: socket.socket
    replies: BinaryIO
    context: Params

    def send(self, method: str, params: Params, number: int = 1) -> None:
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        self.link.sendall(json.dumps(request).encode() + b"\n")

    def exchange(self, method: str, params: Params) -> bytes:
        """The reply, unparsed, so that a timing leaves Python's share out."""
        self.send(method, params)
        return next(line for line in self.replies if b'"method":"event"' not in line[:40])

    def call(self, method: str, **params: object) -> Any:
        reply = json.loads(self.exchange(method, {"context": self.context, **params}))
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply["result"]["value"]

    def fields(self, ids: list[int]) -> list[Params]:
        """Those of each item, from the mirror."""
        found = self.call("wi.get", ids=list(map(str, ids)), local=True)
        return [it["item"]["fields"] for it in found["items"]]


@contextmanager
def connected(bench: Rig) -> Iterator[Wire]:
    daemon = json.loads(bench.run(bench.ado("daemon start --json")))
    wanted = {name: it for name, it in bench.environment.items() if name in daemon["variables"]}
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(daemon["address"])
        with link.makefile("rb") as replies:
            yield Wire(link, replies, {"directory": str(bench.folder), "environment": wanted})


def request_of(bench: Rig, wire: Wire, command: list[str]) -> tuple[str, Params]:
    """What a command asks of the daemon. It is asked of a stand-in, so nothing is done."""
    home = bench.folder / "overheard"
    address = home / Path(wire.link.getpeername()).relative_to(bench.environment["ADO_HOME"])
    for folder in [home, address.parent]:
        folder.mkdir(mode=0o700, exist_ok=True)
    address.unlink(missing_ok=True)
    environment = bench.environment | {"ADO_HOME": str(home)}
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(address))
        listener.listen()
        listener.settimeout(10)
        with (
            subprocess.Popen(command, cwd=bench.folder, env=environment) as client,
            listener.accept()[0] as link,
            link.makefile("rb") as requests,
        ):
            requests.readline()
            link.sendall(wire.exchange("hello", {}))
            request = json.loads(requests.readline())
            client.kill()
    return request["method"], request["params"]
