// Keeps a job's panel up to date.

import { whileBusy } from "./busy.js";
import { showAlert } from "./errors.js";
import * as receipt from "./receipt.js";
import { inOneLine, post } from "./requests.js";
import { guard, setUpWipeOfOtherTabs } from "./revealed.js";
import { watch } from "./watch.js";

const panel = document.getElementById("job");
const part = (id) => panel.querySelector(`#${id}`);
let stop = () => {};

export { panel as element };

export function clear() {
  stop();
  panel.replaceChildren();
}

// A job comes as its panel's `html` or `nodes`, and may bring its own way to `follow` it.
// `onEnd` gets its last snapshot, and returns true if it has dealt with it.
export function show({ html, nodes, follow, keepsPlace }, onEnd) {
  clear();
  if (nodes) panel.append(...nodes);
  else panel.innerHTML = html;
  receipt.placeIn(panel);
  bringToLife(onEnd, follow, html);
  if (keepsPlace) return;
  panel.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function showAt({ url, html }) {
  history.replaceState(null, "", url);
  show({ html });
}

// Other modules add their part on the "shown" event.
export function bringToLife(onEnd = () => false, follow = null, html = null) {
  const url = panel.querySelector("[data-watch]")?.dataset.watch;
  const onNews = (news) => hear(news, onEnd);
  if (follow) stop = follow(onNews);
  else if (url) stop = watch(url, onNews, showOutage);
  if (part("cancel")) setUpCancel(part("cancel"), onNews);
  if (part("countdown")) stop = guard(panel, (news) => show({ html: news.html }));
  if (part("wipe-other-tabs")) setUpWipeOfOtherTabs(part("wipe-other-tabs"));
  panel.dispatchEvent(new CustomEvent("shown", { detail: { html } }));
}

export function complain(message) {
  showAlert(panel, message);
}

function hear(news, onEnd) {
  if (["queued", "running"].includes(news.state)) return showProgress(news);
  if (onEnd(news)) return;
  if (news.html) show({ html: news.html });
  else location.reload();
}

function showProgress({ url, stage, fraction, detail, texts }) {
  // A secret that had to be sealed again is in a new job.
  if (url && url !== location.pathname) history.replaceState(null, "", url);
  // A screen reader speaks each change of a status, so equal text is left alone.
  if (part("stage").textContent !== stage) part("stage").textContent = stage;
  part("detail").textContent = detail;
  if (fraction) part("bar").value = fraction;
  else part("bar").removeAttribute("value");
  part("drafts").replaceChildren(...texts.map(draft));
}

function showOutage() {
  showProgress({ stage: "The server cannot be reached. Trying again", detail: "", texts: [] });
}

function draft(text) {
  const item = document.createElement("li");
  item.appendChild(document.createElement("span")).textContent = text;
  return item;
}

// Without leaving the page, which may still hold the form.
function setUpCancel(button, onNews) {
  async function cancel() {
    const answer = await post(`${location.pathname}cancel/`, new FormData(button.form));
    if (!button.isConnected) return; // The socket brought the news first.
    if (answer.errors) complain(`The job was not cancelled. ${inOneLine(answer.errors)}`);
    else onNews(answer);
  }
  button.addEventListener("click", (event) => {
    event.preventDefault();
    whileBusy(button, "Cancelling…", cancel);
  });
}
