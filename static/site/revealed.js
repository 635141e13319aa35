// Takes revealed secrets off the page when they are wiped, wherever that happens, or when their time is up.

import { whileBusy } from "./busy.js";
import { showAlert } from "./errors.js";
import { inOneLine, post } from "./requests.js";

const CHECK_MS = 2000;
// All of this browser's tabs hear of a wipe at once, even if the server is away.
const WIPES = "wipes";

// `onWiped` gets the job's snapshot after "Wipe now". Returns a function that stops the timers.
export function guard(panel, onWiped) {
  const clock = panel.querySelector("#countdown");
  const wipeButton = panel.querySelector("#wipe");
  // A secret that this browser opened is on no server, so a wipe needs no request.
  const isOnServer = wipeButton.hasAttribute("formaction");
  const checkUrl = `${location.pathname}${isOnServer ? "download/1" : "status"}`;
  const downloadUrls = [...panel.querySelectorAll("a[download]")].map(({ href }) => href);
  const deadline = Date.now() + 1000 * clock.dataset.seconds;
  const otherTabs = new BroadcastChannel(WIPES);
  const timers = [setInterval(tick, 1000), setInterval(check, CHECK_MS)];
  let stopped = false;

  for (const box of panel.querySelectorAll("[data-exact]")) box.value = JSON.parse(box.dataset.exact);
  otherTabs.onmessage = conceal;
  wipeButton.addEventListener("click", (event) => {
    event.preventDefault();
    whileBusy(wipeButton, "Wiping…", wipe);
  });
  // A tab in the background has its timers slowed down.
  document.addEventListener("visibilitychange", catchUp);
  tick();

  function conceal() {
    for (const part of panel.querySelectorAll("[data-secret]")) part.remove();
    const heading = panel.querySelector("h1");
    heading.textContent = isOnServer ? "The secret is off this page" : "The secret has been wiped";
    if (isOnServer) return;
    stop();
    panel.querySelector("#wiping").hidden = true;
    panel.querySelector("#wiped").hidden = false;
    heading.focus();
  }

  async function wipe() {
    otherTabs.postMessage("wiped");
    conceal();
    if (!isOnServer) return;
    const answer = await post(wipeButton.formAction, new FormData(wipeButton.form));
    if (stopped) return;
    if (answer.errors) showAlert(panel, `The server has not wiped its copy. ${inOneLine(answer.errors)}`);
    else onWiped(answer);
  }

  function tick() {
    const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (left === 0) conceal();
  }

  // The secret may be wiped from another device or the API, or its job deleted, or its owner signed out.
  async function check() {
    const response = await fetch(checkUrl, { method: "HEAD" }).catch(() => null);
    if (stopped || response?.status !== 404) return;
    conceal();
    if (isOnServer) location.reload();
  }

  function catchUp() {
    tick();
    check();
  }

  function stop() {
    stopped = true;
    timers.forEach(clearInterval);
    otherTabs.close();
    for (const url of downloadUrls) URL.revokeObjectURL(url);
    document.removeEventListener("visibilitychange", catchUp);
  }

  return stop;
}

export function wipeEveryTab() {
  new BroadcastChannel(WIPES).postMessage("wiped");
}

// For a page that shows no secret itself, while the tab that opened one may still do so.
export function setUpWipeOfOtherTabs(button) {
  button.addEventListener("click", () => {
    wipeEveryTab();
    const note = Object.assign(document.createElement("p"), { className: "hint push", tabIndex: -1 });
    note.textContent = "No tab of this browser shows a secret now.";
    button.replaceWith(note);
    note.focus();
  });
}
