"""The history page with 100 jobs and with 100,000, each on a site of its own, over loopback."""

import contextlib
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx

import harness
from benchmarks.measure import race, table

SIZES = (100, 100_000)
ROUNDS = 31

# Prints a session, the cursor of the middle job, and the number of queries that a page takes.
FILL = """
from datetime import timedelta
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from stegoweb.history import listing

user, now = User.objects.create_user("reader"), timezone.now()
figures = {"characters": 280, "embedding_rate": 0.3, "perplexity": 245, "seconds": 0.5, "plot": [[280, 245, True]] * 60}
cover = "It was late when the old man came home, and nobody had waited up. " * 4
usual = {"user": user, "kind": "hide", "method": "clls", "model_name": "gutenberg", "cover": cover, "figures": figures}
# The oldest twenty failed, which is the worst place for a filter to find them.
states = ["succeeded"] * (SIZE - 20) + ["failed"] * 20
for first in range(0, SIZE, 100):
    Job.objects.bulk_create(
        Job(state=states[n], created_at=now - timedelta(seconds=n), **usual) for n in range(first, first + 100)
    )
if connection.vendor == "postgresql":
    connection.cursor().execute("ANALYZE")  # as autovacuum would have by now
client = Client(headers={"Host": "127.0.0.1"})
client.force_login(user)
with CaptureQueriesContext(connection) as queries:
    client.get("/history/")
middle = Job.objects.get(created_at=now - timedelta(seconds=SIZE // 2))
print(client.session.session_key, listing.cursor_at(middle), len(queries))
"""

PAGES = {
    "first page": "",
    "a page in the middle": "before={middle}",
    "filtered to the 20 oldest": "state=failed",
    "search that many match": "search=nobody",
    "search that none match": "search=zebra",
}


@contextlib.contextmanager
def filled_site(size: int, database: str) -> Iterator[tuple[httpx.Client, str, str]]:
    with contextlib.ExitStack() as stack:
        folder, settings = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if database == "PostgreSQL":
            settings["DATABASE_URL"] = stack.enter_context(harness.Postgres(folder)).url
        site = stack.enter_context(harness.Site(folder, **settings))
        session, middle, queries = site.shell(FILL.replace("SIZE", str(size))).split()
        client = httpx.Client(base_url=site.url, cookies={"stegoweb_session": session}, timeout=60, trust_env=False)
        yield stack.enter_context(client), middle, queries


def fetch(client: httpx.Client, query: str) -> None:
    page = client.get(f"/history/?{query}").raise_for_status().text
    assert page.count('class="entry"') == (0 if "zebra" in query else 20)


def measure(database: str) -> list[list[object]]:
    with filled_site(SIZES[0], database) as small, filled_site(SIZES[1], database) as large:
        rows: list[list[object]] = [["queries for a page", small[2], large[2], ""]]
        for name, query in PAGES.items():
            sites = {"small": small, "large": large}
            runners = {key: partial(fetch, site[0], query.format(middle=site[1])) for key, site in sites.items()}
            few, many = race(runners, ROUNDS).values()
            rows.append([f"{name} (ms)", few * 1000, many * 1000, many / few])
        return rows


def main() -> None:
    for database in ("SQLite", "PostgreSQL"):
        table(f"History on {database}", ["", *(f"{size:,} jobs" for size in SIZES), "ratio"], measure(database))


if __name__ == "__main__":
    main()
