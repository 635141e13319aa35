"""static/site/calls.js against a real server. The key stays with the test, which seals and judges in Python."""

import pytest

import stego
from stego import sealed

KEY = "plum river otter"
SECRET = "Meet at nine, by the old mill."


@pytest.fixture
def page(site, new_page):
    page, judge = new_page(), sealed.judge(KEY)
    page.expose_function("judgeInPython", lambda numbers: judge(bytes(numbers))._asdict())
    page.goto(f"{site.url}/history/")
    page.evaluate("""async () => {
        window.calls = await import("/static/site/calls.js");
        window.verdict = (payload) => judgeInPython([...payload]);
        window.refusal = (promise) => promise.catch(({ code, field, message }) => ({ code, field, message }));
    }""")
    return page


def write(page, **options):
    script = "([payload, options]) => calls.write(Uint8Array.from(payload), options)"
    return page.evaluate(script, [list(sealed.seal(SECRET, KEY)), options])


def find(page, text):
    script = """async (text) => {
        const result = await calls.find(text, {}, verdict);
        return { ...result, found: result.found.map((each) => ({ ...each, payload: [...each.payload] })) };
    }"""
    return page.evaluate(script, text)


def test_a_cover_is_written_rewritten_and_found_without_the_key(page):
    page.context.clear_cookies()
    sent = []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    first = write(page, part_length="160", candidates="", secret=SECRET, passphrase=KEY)
    assert stego.reveal(first["text"], KEY) == SECRET
    assert max(map(len, first["parts"])) <= 160

    assert page.evaluate("(id) => calls.alternatives(id, 0)", first["id"])
    for index, sentence in enumerate(["Room 12 is free.", "Bring Anouk."]):
        cover = page.evaluate("(given) => calls.rewrite(...given)", [first["id"], index, sentence])
    assert (cover["id"], cover["sentences"][:2]) == (first["id"], ["Room 12 is free.", "Bring Anouk."])
    stale = page.evaluate("(id) => refusal(calls.rewrite(id, 0, null, { revision: 0 }))", first["id"])
    assert stale["code"] == "cover_changed"

    (found,) = find(page, cover["text"])["found"]
    assert sealed.unseal(bytes(found["payload"]), KEY) == SECRET
    assert not [body for body in sent if KEY in body or SECRET in body]


def test_a_page_without_websockets_still_finds_a_secret(page):
    page.evaluate("() => { window.WebSocket = undefined; }")
    (found,) = find(page, stego.hide(SECRET, KEY).text)["found"]
    assert sealed.unseal(bytes(found["payload"]), KEY) == SECRET


def test_a_judge_that_fails_cancels_its_job(page):
    script = """async (text) => {
        let url;
        const broken = () => { throw Object.assign(new Error("No storage."), { code: "storage" }); };
        const { code } = await refusal(calls.find(text, {}, broken, { onProgress: (news) => { url = news.url; } }));
        const { watch } = await import("/static/site/watch.js");
        const ended = (resolve) => watch(url, ({ state }) => state !== "running" && resolve(state));
        return [code, await new Promise(ended)];
    }"""
    assert page.evaluate(script, stego.hide(SECRET, KEY).text) == ["storage", "cancelled"]


def test_each_failure_has_a_code(page):
    short = page.evaluate("refusal(calls.write(new Uint8Array(3), {}))")
    assert (short["code"], short["field"]) == ("invalid_input", "payload")
    aborted = """() => {
        const control = new AbortController();
        const writing = calls.write(new Uint8Array(30), {}, { signal: control.signal });
        control.abort();
        return refusal(writing);
    }"""
    assert page.evaluate(aborted)["code"] == "cancelled"
    page.context.set_offline(True)
    assert page.evaluate("refusal(calls.find('Some text.', {}, verdict))")["code"] == "offline"
