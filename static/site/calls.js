// Sealed hides and reveals, and rewriting. Each call starts a job and follows it to its end. None sends a secret or a key.
//
// The last argument of each is `{ onProgress, signal }`. `onProgress` gets each of the job's snapshots, with its `id`
// and `url`; aborting `signal` cancels the job. A failure is an Error with `code`, `field` and a sentence for people.
// Beside the library's codes there are "cancelled", "offline", "gone", "signed_out", "too_many_jobs" and "server_error".

import { fromBase64, toBase64 } from "../sealing/bytes.js";
import { TIMEOUT_MS, csrfToken } from "./requests.js";
import { watch } from "./watch.js";

const RETRY_MS = 500;

// Only these are sent, so a caller may pass a whole form without giving its secret away.
const COMMON_OPTIONS = ["method", "model", "topic", "label", "forget", "keep_for_a_day"];
const WRITE_OPTIONS = [...COMMON_OPTIONS, "pool", "opening", "optimal", "candidates", "bits", "reply_to", "part_length"];
const FIND_OPTIONS = [...COMMON_OPTIONS, "serial"];

// For each hide, the revision of its cover that this page was last given.
const revisions = new Map();

// Resolves to `{ id, url, revision, text, serial, sentences, parts, method, model, figures, html }`, where `html` is
// the job's panel. On the code "no_cover", seal the secret again and retry.
export async function write(payload, options = {}, control = {}) {
  const body = { ...pick(options, WRITE_OPTIONS), payload: toBase64(payload) };
  return coverOf(await run("/calls/write", body, control));
}

// Resolves to `{ id, url, found, unopened: { code, message } | null }`, where each of `found` is
// `{ payload, cover, quoted, mended, method, model }`.
// `verdict(payload)` gives `{ size, opened }`. The code "format_1" means that only the server can read the text.
export async function find(text, options = {}, verdict, control = {}) {
  const job = await run("/calls/find", { ...pick(options, FIND_OPTIONS), text }, control, verdict);
  if (!job.found) throw failure("gone", "The result was wiped before it arrived. Try again.");
  tell(`${job.url}wipe/`); // The page has the payloads, so the server needs them no longer.
  const found = job.found.map(({ payload_base64, ...rest }) => ({ payload: fromBase64(payload_base64), ...rest }));
  return { id: job.id, url: job.url, found, unopened: job.unopened };
}

// Both of these are refused with the code "cover_changed" if another tab has rewritten the cover: then show `load(id)`.
// A page that shows a cover which did not come from this module passes its `revision` beside `onProgress`.
export async function alternatives(id, index, control = {}) {
  const job = await run(`/jobs/${id}/alternatives`, { revision: revisionOf(id, control), index }, control);
  return job.alternatives;
}

// Resolves as `write` does, with the same `id`. Without a sentence, the model chooses one.
export async function rewrite(id, index, sentence = null, control = {}) {
  await run(`/jobs/${id}/rewrite`, { revision: revisionOf(id, control), index, sentence }, control);
  return load(id);
}

// A finished hide as it now stands, in the shape that `write` gives.
export async function load(id) {
  return coverOf(await request(`/jobs/${id}/status`));
}

function revisionOf(id, { revision }) {
  return Number(revision ?? revisions.get(id) ?? 0);
}

function coverOf({ id, url, revision, text, serial, sentences, parts, method, model, figures, html }) {
  revisions.set(id, revision);
  return { id, url, revision, text, serial, sentences, parts, method, model, figures, html };
}

async function run(url, body, control, verdict) {
  if (control.signal?.aborted) throw cancelled();
  // The signal is not given to this request: only its answer says which job to cancel.
  const job = await follow(await post(url, body), control, verdict);
  if (job.state === "succeeded") return job;
  if (job.state === "cancelled") throw cancelled();
  throw failure(job.gone ? "gone" : job.error_code, job.error, job.error_field);
}

// Resolves to the job's last snapshot, and answers its questions meanwhile.
function follow(started, { onProgress = () => {}, signal }, verdict) {
  return new Promise((resolve, reject) => {
    const listening = new AbortController();
    const answered = new Set();
    const hasEnded = () => listening.signal.aborted;
    const stopWatching = watch(started.url, hear, showOutage);
    let latest = started;

    function stop() {
      listening.abort();
      stopWatching();
    }

    function giveUp(error) {
      if (hasEnded()) return;
      stop();
      tell(`${started.url}cancel/`);
      reject(error);
    }

    function hear(news) {
      if (hasEnded()) return;
      if (!["queued", "running"].includes(news.state)) {
        stop();
        return resolve(news);
      }
      latest = news;
      if (news.question && !answered.has(news.question.id)) answer(news.question).catch(giveUp);
      onProgress(news);
    }

    function showOutage() {
      onProgress({ ...latest, stage: "The server cannot be reached. Trying again", detail: "", texts: [] });
    }

    async function answer({ id, payload_base64 }) {
      answered.add(id);
      const { size, opened } = await verdict(fromBase64(payload_base64));
      while (!hasEnded()) {
        try {
          return hear(await post(`${started.url}verdict`, { question: id, size, opened }));
        } catch (error) {
          if (!["offline", "server_error"].includes(error.code)) throw error;
          await new Promise((wake) => setTimeout(wake, RETRY_MS));
        }
      }
    }

    if (signal?.aborted) return giveUp(cancelled());
    signal?.addEventListener("abort", () => giveUp(cancelled()), { signal: listening.signal });
    // Nobody else can answer for this page, so its worker is freed at once.
    if (verdict) addEventListener("pagehide", () => giveUp(cancelled()), { signal: listening.signal });
    hear(started);
  });
}

async function post(url, body) {
  if (!csrfToken()) await request("/calls/token");
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  return request(url, { method: "POST", body: JSON.stringify(body), headers });
}

// A request that outlives the page. If it is lost, the server's own timers do the same a little later.
function tell(url) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  fetch(url, { method: "POST", headers, keepalive: true }).catch(() => {});
}

async function request(url, options = {}) {
  let response;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch {
    throw failure("offline", "The server cannot be reached. Try again in a moment.");
  }
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (answer?.code) throw failure(answer.code, answer.error, answer.field);
  throw explain(response.status, answer?.detail);
}

function explain(status, detail) {
  if (status === 403) return failure("signed_out", "The site needs its cookies. Allow them, then try again.");
  if (status === 404) return failure("gone", "This job is no longer here. It was deleted, or you were signed out.");
  if (status === 413) return failure("over_limit", detail ?? "That is too large to send.");
  return failure("server_error", "Something went wrong on the server. Try again in a moment.");
}

function failure(code, message, field = null) {
  return Object.assign(new Error(message), { code, field });
}

function cancelled() {
  return failure("cancelled", "The job was cancelled.");
}

function pick(options, names) {
  return Object.fromEntries(names.map((name) => [name, options[name]]));
}
