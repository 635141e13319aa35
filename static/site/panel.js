// Keeps a job's panel up to date.

import { watch } from "./watch.js";

const panel = document.getElementById("job");
const part = (id) => panel.querySelector(`#${id}`);
let stop = () => {};

export function clear() {
  stop();
  panel.replaceChildren();
}

// `onEnd` gets the job's last snapshot, and returns true if it has dealt with it.
export function show(html, onEnd) {
  clear();
  panel.innerHTML = html;
  bringToLife(onEnd);
  panel.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function bringToLife(onEnd = () => false) {
  const url = panel.querySelector("[data-watch]")?.dataset.watch;
  if (url) stop = watch(url, (news) => hear(news, onEnd), showOutage);
  part("cancel")?.addEventListener("click", cancel);
  if (part("secret")) part("secret").value = JSON.parse(part("secret").dataset.exact);
  if (part("countdown")) countDown(part("countdown"));
}

function hear(news, onEnd) {
  if (!news.html && !news.gone) return showProgress(news);
  if (onEnd(news)) return;
  if (news.html) show(news.html);
  else location.reload();
}

function showProgress({ stage, fraction, detail, texts }) {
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
function cancel(event) {
  event.preventDefault();
  const { form, formAction } = event.currentTarget;
  fetch(formAction, { method: "POST", body: new FormData(form), redirect: "manual" }).catch(showOutage);
}

function countDown(clock) {
  const end = Date.now() + 1000 * clock.dataset.seconds;
  const timer = setInterval(tick, 1000);
  stop = () => clearInterval(timer);
  tick();

  function tick() {
    const left = Math.ceil((end - Date.now()) / 1000);
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (left > 0) return;
    // The secret leaves the page even if the server is away. Reloading then drops the form behind it.
    clear();
    setTimeout(() => location.reload(), 1000);
  }
}
