"""Headless Firefox, driven over WebDriver BiDi. Playwright can drive only a build of its own."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from websockets.sync.client import connect

from .processes import START_SECONDS, Process, find, free_port

# Tests use 127.0.0.1, and with no names to look up Firefox calls none of its own services.
PREFERENCES = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}


class Firefox(Process):
    def __init__(self, folder: Path) -> None:
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
        (folder / "user.js").write_text("".join(lines))
        self.port = free_port()
        program = find(os.environ.get("FIREFOX", "firefox-esr"))
        command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", self.port]
        super().__init__(command, folder / "output.log", env=os.environ | {"HOME": str(folder)})

    def ready(self) -> bool:
        return "WebDriver BiDi listening" in self.log(this_run=True)

    def start(self) -> Self:
        super().start()
        with ExitStack() as stack:
            stack.callback(self.kill)
            address = f"ws://127.0.0.1:{self.port}/session"
            self._socket = stack.enter_context(connect(address, max_size=None, proxy=None, ping_interval=None))
            self._send("session.new", capabilities={})
            self._tab = self._send("browsingContext.create", type="tab")["context"]
            self._stack = stack.pop_all()
        return self

    def stop(self, *_: object) -> None:
        self._stack.close()

    def goto(self, url: str) -> None:
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, function: str, text: str) -> str:
        """Calls a JavaScript function from a string to a string."""
        outcome = self._send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=[{"type": "string", "value": text}],
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]["value"]

    def _send(self, method: str, **params: Any) -> Any:
        """No events are subscribed to, so the next message is the answer."""
        self._socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(START_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]
