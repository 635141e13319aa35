"""Redis, PostgreSQL and nginx, each on a free port with files of its own."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psycopg

from .processes import Process, find, free_port, listening

ROOT = Path(__file__).resolve().parent.parent


def make_certificate(folder: Path, host: str) -> tuple[Path, Path]:
    """A self-signed certificate for the host, and its key."""
    certificate, key = folder / "fullchain.pem", folder / "privkey.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = f"-subj /CN={host} -addext subjectAltName=DNS:{host}"
    files = ["-keyout", str(key), "-out", str(certificate)]
    subprocess.run([find("openssl"), *request.split(), *names.split(), *files], check=True, capture_output=True)
    return certificate, key


class Redis(Process):
    """It saves nothing, so it starts again empty. With `tls`, its certificate is for the name localhost."""

    def __init__(self, folder: Path, *, tls: bool = False) -> None:
        self.port = free_port()
        command: list[Any] = [find("redis-server"), "--bind", "127.0.0.1", "--save", "", "--dir", folder]
        if tls:
            self.certificate, key = make_certificate(folder, "localhost")
            self.url = f"rediss://localhost:{self.port}/0?ssl_ca_certs={self.certificate}"
            command += ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", self.certificate, "--tls-key-file", key]
        else:
            self.url = f"redis://127.0.0.1:{self.port}/0"
            command += ["--port", self.port]
        super().__init__(command, folder / "redis.log")

    def ready(self) -> bool:
        return listening(self.port)


class Postgres(Process):
    stop_signal = signal.SIGINT  # Does not wait for clients.

    def __init__(self, folder: Path) -> None:
        self.programs = Path(find("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        self.port = free_port()
        self.url = f"postgres://stegoweb@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root, and its own user cannot enter root's folders.
        self.data = Path(tempfile.mkdtemp(prefix="stegoweb-postgres-"))
        options: dict[str, Any] = {"cwd": self.data}
        if os.geteuid() == 0:
            shutil.chown(self.data, "postgres")
            options["user"] = "postgres"
        initdb = [self.programs / "initdb", "--no-sync", "-U", "stegoweb", "-A", "trust", "-E", "UTF8", "-D", self.data]
        subprocess.run(initdb, check=True, capture_output=True, **options)
        command = [self.programs / "postgres", "-D", self.data, "-h", "127.0.0.1", "-p", self.port, "-k", self.data]
        command += ["-c", "fsync=off"]  # No test cuts the power.
        super().__init__(command, folder / "postgres.log", **options)

    def ready(self) -> bool:
        return subprocess.run([self.programs / "pg_isready", "-q", "-d", self.url], check=False).returncode == 0

    def execute(self, statement: str, *values: Any) -> None:
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement.encode(), values)

    def dump(self) -> bytes:
        return subprocess.run([self.programs / "pg_dump", self.url], check=True, capture_output=True).stdout

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.data)


class Nginx(Process):
    """Runs docker/nginx.conf with a certificate of its own, changing only ports, paths and the name."""

    def __init__(self, folder: Path, *, host: str, port: int, upstream: int) -> None:
        program = find("nginx", "/usr/sbin")
        self.port = port
        self.certificate, _ = make_certificate(folder, host)

        server = (ROOT / "docker/nginx.conf").read_text()
        server = re.sub(r"/etc/letsencrypt/live/[^/]+", str(folder), server).replace("stegoweb.example.org", host)
        server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{upstream}")
        temporary = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = "daemon off; pid nginx.pid; error_log stderr; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ {temporary}\n{server} }}")
        super().__init__([program, "-p", folder, "-e", "stderr", "-c", "nginx.conf"], folder / "nginx.log")

    def ready(self) -> bool:
        return listening(self.port)
