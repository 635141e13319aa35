// Takes a revealed secret off the page when it is wiped, wherever that happens, or when its time is up.

import { whileBusy } from "./busy.js";
import { showAlert } from "./errors.js";
import { inOneLine, post } from "./requests.js";

const CHECK_MS = 2000;

// `onWiped` gets the job's snapshot after "Wipe now". Returns a function that stops the timers.
export function guard(panel, onWiped) {
  const clock = panel.querySelector("#countdown");
  const wipeButton = panel.querySelector("#wipe");
  const downloadUrl = panel.querySelector("a[download]").href;
  const deadline = Date.now() + 1000 * clock.dataset.seconds;
  // This browser's other tabs hear of a wipe at once, even if the server is away.
  const otherTabs = new BroadcastChannel(downloadUrl);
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
    panel.querySelector("h1").textContent = "The secret is off this page";
  }

  async function wipe() {
    conceal();
    otherTabs.postMessage("wiped");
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
    const response = await fetch(downloadUrl, { method: "HEAD" }).catch(() => null);
    if (stopped || response?.status !== 404) return;
    conceal();
    location.reload();
  }

  function catchUp() {
    tick();
    check();
  }

  return () => {
    stopped = true;
    timers.forEach(clearInterval);
    otherTabs.close();
    document.removeEventListener("visibilitychange", catchUp);
  };
}
