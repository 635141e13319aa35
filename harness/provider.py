"""A real OpenID Connect provider."""

import json
import sys
from pathlib import Path
from typing import Any

from .processes import Process, free_port, listening
from .site import environment


class Provider(Process):
    """`people` maps each one's name there to their claims. They all have the same password."""

    client_id, client_secret, password = "stegoweb", "the client's secret", "a password at work"

    def __init__(self, folder: Path, *, callbacks: list[str], people: dict[str, dict[str, Any]]) -> None:
        self.port = free_port()
        self.issuer = f"http://127.0.0.1:{self.port}/o"
        client = {"client_id": self.client_id, "client_secret": self.client_secret}
        client["redirect_uris"] = " ".join(callbacks)
        config = folder / "provider.json"
        config.write_text(
            json.dumps({"port": self.port, "client": client, "people": people, "password": self.password})
        )
        # With -P, this folder's site.py cannot stand in for Python's own.
        command = [sys.executable, "-P", Path(__file__).with_name("provider_site.py"), config]
        super().__init__(command, folder / "provider.log", env=environment())

    def ready(self) -> bool:
        return listening(self.port)

    @property
    def settings(self) -> dict[str, str]:
        """For a site that is to use it."""
        return {
            "STEGOWEB_OIDC_ISSUER": self.issuer,
            "STEGOWEB_OIDC_CLIENT_ID": self.client_id,
            "STEGOWEB_OIDC_CLIENT_SECRET": self.client_secret,
        }
