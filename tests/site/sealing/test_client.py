"""What client.js does beyond the vectors, and how the site serves it."""

import httpx
import pytest

import stego
from stego import sealed
from stego.formats.v2 import compression

LOAD = """async () => {
  window.client = await import("/static/sealing/client.js");
  window.book = await import("/static/sealing/book.js");
  window.codeOf = (pending) => pending.then(() => "no error", (error) => error.code);
}"""
SEAL = "codeOf(client.seal('Meet me at nine.', {passphrase: 'plum river'}))"
COMPRESSOR = f"/sealing/compressor-{compression.MODEL_ID[:8]}.safetensors"
WORD_LISTS = f"/sealing/word-lists-{compression.WORD_LISTS_ID[:8]}.safetensors"


@pytest.fixture
def page(site, new_page):
    """A page that has not started the worker by itself."""
    page = new_page()
    page.goto(f"{site.url}/accounts/login/")
    page.evaluate(LOAD)
    return page


def test_a_judge_of_several_keys_says_which_one_opened(page):
    ana, ben = stego.Identity.generate(), stego.Identity.generate()
    for name, person in {"Ana": ana, "Ben": ben}.items():
        page.evaluate("([name, card]) => book.addContact(name, card)", [name, person.card])
    mine = page.evaluate("book.identity()")["card"]
    payloads = [sealed.seal("From Ben.", ben.contact(mine)), sealed.seal("From Ana to Ben.", ana.contact(ben.card))]
    opened, refused = page.evaluate(
        """async ([theirs, other]) => {
          const judge = await client.judge([{contact: "Ana"}, {contact: "Ben"}]);
          return [await judge.open(Uint8Array.from(theirs)), await codeOf(judge.open(Uint8Array.from(other)))];
        }""",
        [list(payload) for payload in payloads],
    )
    assert opened == {"secret": "From Ben.", "key": {"contact": "Ben"}, "isMine": False}
    assert refused == "wrong_key"
    assert page.evaluate("codeOf(client.seal('Hello.', {contact: 'Eve'}))") == "unknown_contact"


def test_sizes_stay_exact_while_a_text_is_typed_and_edited(page):
    texts = ["Meet", "Meet me at n", "Meet me at nine.", "Meet me", "Meet us at nine.", "meet me at nine."]
    sizes = page.evaluate("texts => Promise.all(texts.map(text => client.sealedSize(text, {passphrase: ''})))", texts)
    overhead = len(sealed.seal("Meet", "plum river")) - len(compression.pack("Meet")[1])
    assert sizes == [overhead + len(compression.pack(text)[1]) for text in texts]


def test_a_first_seal_fetches_under_the_budget_and_sends_nothing(page, site):
    requests = []
    page.context.on("requestfinished", lambda request: requests.append(request))
    assert page.evaluate("client.available()")
    assert not [request for request in requests if "/static/" not in request.url]  # the large files wait
    assert page.evaluate(SEAL) == "no error"
    urls = {request.url for request in requests}
    assert f"{site.url}{COMPRESSOR}" in urls
    assert f"{site.url}{WORD_LISTS}" in urls, "English fetches them too, so the server cannot tell the language"
    assert {request.method for request in requests} == {"GET"}
    assert all(url.startswith(f"{site.url}/") for url in urls)
    assert sum(httpx.get(url, trust_env=False).num_bytes_downloaded for url in urls) < 1_400_000


@pytest.mark.parametrize(("lost", "code"), [("**/envelope.js", "unavailable"), ("**/*.safetensors", "offline")])
def test_a_file_that_does_not_load_fails_the_call_and_is_tried_again(page, lost, code):
    page.context.route(lost, lambda route: route.abort())
    assert page.evaluate(SEAL) == code
    assert page.evaluate("client.available()") is (code == "offline")
    page.context.unroute(lost)
    assert page.evaluate(SEAL) == "no error"


def test_nothing_is_sealed_without_a_secure_context(site, new_page):
    page = new_page()

    def relay(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("http://plain.test", site.url)))

    page.route("http://plain.test/**", relay)
    page.goto("http://plain.test/contacts/")
    assert "HTTPS" in page.get_by_role("alert").inner_text()
    page.evaluate(LOAD)
    assert page.evaluate("client.available()") is False
    assert page.evaluate(SEAL) == "unavailable"


def test_only_the_worker_may_run_webassembly(site):
    worker, page = (
        httpx.get(f"{site.url}{path}", trust_env=False).headers["Content-Security-Policy"]
        for path in ("/static/sealing/worker.js", "/contacts/")
    )
    assert worker == "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"
    assert "unsafe" not in page
