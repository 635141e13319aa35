// Hands a shared text to the page without the network, and explains a start without one.
// It caches nothing and stores nothing.

const PAGE = "{% url 'conversation:page' %}";
const SHARE = "{% url 'conversation:share' %}";
const HOLD_MS = 120_000; // time enough to sign in
const OFFLINE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ app_name }}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<h1>No connection</h1><p>You are offline, or the server cannot be reached. Your contacts are still on this device.
<p><a href="${PAGE}">Try again</a>`;

let shared = null;

addEventListener("install", () => skipWaiting());

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode !== "navigate") return;
  if (request.method === "POST" && new URL(request.url).pathname === SHARE) {
    const received = receive(request);
    event.respondWith(received.then(() => Response.redirect(PAGE, 303)));
    event.waitUntil(received.then(hold));
  } else {
    event.respondWith(fetch(request).catch(offlinePage));
  }
});

// The page asks on every load, and gets each text once.
addEventListener("message", (event) => {
  if (shared) event.source.postMessage(shared);
  shared = null;
});

async function receive(request) {
  const text = (await request.formData()).get("text");
  shared = { text: typeof text === "string" ? text : "" };
  return shared;
}

// A browser stops an idle worker, and the text would go with it.
async function hold(share) {
  const deadline = Date.now() + HOLD_MS;
  while (shared === share && Date.now() < deadline) await new Promise((wake) => setTimeout(wake, 500));
  if (shared === share) shared = null;
}

function offlinePage() {
  return new Response(OFFLINE, { status: 503, headers: { "Content-Type": "text/html" } });
}
