// Follows a job over its websocket. Whenever that is silent or down, it polls and tries to connect again.

const TICK_MS = 500;
const ANSWER_MS = 2500;
const RECONNECT_MS = 4000;
const POLL_TIMEOUT_MS = 8000;

// How long a silence may last before the page asks. Far back in a long queue, it asks less often.
const patienceAt = (place) => Math.min(2000 + 50 * (place ?? 0), 15000);

const GONE = {
  state: "failed",
  gone: true,
  stage: "Gone",
  error: "This job is no longer here. It was deleted, or you were signed out.",
};

// Calls `onNews` with each snapshot until the job ends, and `onOutage` while the server cannot be reached.
// Returns a function that stops it.
export function watch(jobUrl, onNews, onOutage = () => {}) {
  let socket, opened, heard, asked, polling, stopped;
  let patience = patienceAt(0);
  const timer = setInterval(tick, TICK_MS);

  function stop() {
    stopped = true;
    clearInterval(timer);
    socket?.close();
  }

  function hear(news) {
    if (stopped) return;
    if (!["queued", "running"].includes(news.state)) stop();
    patience = patienceAt(news.place);
    onNews(news);
  }

  function connect() {
    socket?.close();
    socket = null;
    opened = heard = Date.now();
    asked = false;
    try {
      socket = new WebSocket(`${location.origin.replace("http", "ws")}${jobUrl}socket`);
    } catch {
      return; // Websockets are switched off, so every tick polls.
    }
    socket.onmessage = (event) => {
      heard = Date.now();
      asked = false;
      hear(JSON.parse(event.data));
    };
  }

  async function poll() {
    if (polling) return;
    polling = true;
    try {
      const response = await fetch(`${jobUrl}status`, { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });
      if (response.ok) hear(await response.json());
      else if (response.status === 404) hear(GONE);
      else throw new Error(response.statusText);
    } catch {
      if (!stopped) onOutage();
    }
    polling = false;
  }

  function tick() {
    const quiet = Date.now() - heard;
    if (socket?.readyState !== 1 || quiet > patience + ANSWER_MS) {
      poll();
      if (Date.now() - opened > RECONNECT_MS) connect();
    } else if (quiet > patience && !asked) {
      asked = true;
      socket.send("?");
    }
  }

  connect();
  return stop;
}
