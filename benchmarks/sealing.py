"""What sealing in the browser adds to a visit and to a hide: python -m benchmarks.sealing"""

import statistics
import tempfile
import time
from pathlib import Path

import httpx
from playwright.sync_api import Browser, sync_playwright

import stego
from harness import Site
from harness.processes import find

VISITS = 3
MESSAGE = "Meet me at the old station at nine, and bring the blue folder from my desk, Ana."
LOAD = """async (given) => {
  window.client = await import("/static/sealing/client.js");
  window.book = await import("/static/sealing/book.js");
  Object.assign(window, given, { key: { passphrase: "plum river" } });
}"""
# Each follows the one before, in the same page.
STEPS = {
    "starting the worker": "client.available()",
    "a first seal, with its downloads": "client.seal(message, key)",
    "sealing another text": "client.seal('So: ' + message, key)",
    "the size after one more character": "client.sealedSize('So: ' + message + '!', key)",
    "adding a contact": "book.addContact('Ana', card)",
    "sealing another text to a contact": "client.seal(message, {contact: 'Ana'})",
    "the size of 2,000 pasted characters": "client.sealedSize(('Oh ' + message).repeat(25).slice(0, 2000), key)",
}


def first_visit(browser: Browser, url: str, fetched: set[str]) -> dict[str, tuple[float, float]]:
    """For each step, the seconds that passed and those of the processor, which other work hardly changes."""
    tools, seconds = browser.new_browser_cdp_session(), {}

    def processor_seconds() -> dict[int, float]:
        return {each["id"]: each["cpuTime"] for each in tools.send("SystemInfo.getProcessInfo")["processInfo"]}

    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}/accounts/login/")  # a page that does not seal by itself
        context.on("request", lambda request: fetched.add(request.url))
        page.evaluate(LOAD, {"message": MESSAGE, "card": stego.Identity.generate().card})
        for step, script in STEPS.items():
            before, start = processor_seconds(), time.perf_counter()
            page.evaluate(script)
            passed = time.perf_counter() - start
            seconds[step] = passed, sum(now - before.get(pid, 0) for pid, now in processor_seconds().items())
    return seconds


def main() -> None:
    fetched: set[str] = set()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find("chromium"))
        visits = [first_visit(browser, site.url, fetched) for _ in range(VISITS)]
        sizes = {url: httpx.get(url, trust_env=False).num_bytes_downloaded for url in fetched}
    print(f"{sum(sizes.values()):,} bytes in {len(sizes)} files, of which the largest are")
    for url in sorted(sizes, key=sizes.__getitem__, reverse=True)[:3]:
        print(f"  {sizes[url]:,} {url.removeprefix(site.url)}")
    for step in STEPS:
        passed, processor = map(statistics.median, zip(*(visit[step] for visit in visits), strict=True))
        print(f"{step}: {passed:.2f} s, and {processor:.2f} s of the processor")


if __name__ == "__main__":
    main()
