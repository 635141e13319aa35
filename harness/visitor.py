"""A guest who does what the pages' scripts do, without a browser."""

import base64
import json
from collections.abc import Callable
from typing import Any

import httpx
from websockets.sync.client import ClientConnection, connect

from .processes import wait_for
from .site import Site

OPEN = ("queued", "running")


class Visitor:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.http = httpx.Client(timeout=30, trust_env=False, verify=False)
        self.get("/")

    def get(self, path: str) -> httpx.Response:
        return self.http.get(self.site.url + path)

    def post(self, path: str, **fields: Any) -> httpx.Response:
        headers = {"Accept": "application/json", "X-CSRFToken": self.http.cookies["stegoweb_csrf"]}
        return self.http.post(self.site.url + path, data=fields, headers=headers)

    def submit(self, path: str, **fields: Any) -> str:
        """Returns the new job's path."""
        response = self.post(path, **fields)
        assert response.status_code == 201, (response.status_code, response.text)
        return response.json()["url"]

    def call(self, path: str, **fields: Any) -> dict[str, Any]:
        """One of the JSON calls. Returns its job's snapshot."""
        headers = {"X-CSRFToken": self.http.cookies["stegoweb_csrf"]}
        return self.http.post(self.site.url + path, json=fields, headers=headers).raise_for_status().json()

    def answer(self, job: str, judge: Callable[[bytes], tuple[int, bool]]) -> dict[str, Any]:
        """Answers the questions that a sealed reveal sends over its socket, and returns its last snapshot."""
        with self.socket(job) as socket:
            for message in socket:
                if question := json.loads(message)["question"]:
                    size, opened = judge(base64.b64decode(question["payload_base64"]))
                    self.call(f"{job}verdict", question=question["id"], size=size, opened=opened)
        return self.status(job)

    def status(self, job: str) -> dict[str, Any]:
        return self.get(f"{job}status").raise_for_status().json()

    def wait(self, job: str, seconds: float = 120) -> dict[str, Any]:
        """Returns the job's last snapshot."""
        wait_for(lambda: self.status(job)["state"] not in OPEN, seconds, f"{job} to end")
        return self.status(job)

    def hide(self, secret: str, passphrase: str, **options: Any) -> dict[str, Any]:
        return self.wait(self.submit("/", secret=secret, passphrase=passphrase, **options))

    def reveal(self, text: str, passphrase: str, **options: Any) -> bytes:
        job = self.submit("/reveal/", text=text, passphrase=passphrase, **options)
        ended = self.wait(job)
        assert ended["state"] == "succeeded", ended["error"]
        return self.get(f"{job}download").content

    def socket_options(self, job: str) -> dict[str, Any]:
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        address = f"ws://127.0.0.1:{self.site.port}{job}socket"
        return {"uri": address, "origin": self.site.url, "additional_headers": {"Cookie": cookies}, "proxy": None}

    def socket(self, job: str, **options: Any) -> ClientConnection:
        return connect(**(self.socket_options(job) | options))

    def listen(self, job: str) -> list[dict[str, Any]]:
        """Everything that the job's socket sends, until the server closes it."""
        with self.socket(job) as socket:
            return [json.loads(message) for message in socket]
