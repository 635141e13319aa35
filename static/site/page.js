// Sends the form without leaving the page. The server forgets what was typed, so this page is the only place from
// which a refused job can be corrected, or another cover tried.

import { clearErrorOf, clearErrors, showErrors, showNotice } from "./errors.js";
import { setUpFile, setUpPassphrase } from "./fields.js";
import * as panel from "./panel.js";

const compose = document.getElementById("compose");
const form = compose?.querySelector("form");
const formUrl = location.pathname + location.search;
let sending = false;

async function post() {
  try {
    const request = { method: "POST", body: new FormData(form), headers: { Accept: "application/json" } };
    const response = await fetch(form.action, request);
    if (response.redirected || response.status === 403) {
      return refusal("You were signed out, or this form has expired. Copy what you typed, and reload the page.");
    }
    const answer = await response.json();
    return answer.detail ? refusal(answer.detail) : answer;
  } catch {
    return refusal("The server cannot be reached. What you typed is still here, so try again in a moment.");
  }
}

function refusal(message) {
  return { errors: { __all__: message } };
}

async function send() {
  if (sending) return;
  sending = true;
  const answer = await post();
  sending = false;
  if (answer.errors) return backToForm(answer.errors);
  history[compose.isConnected ? "pushState" : "replaceState"](null, "", answer.url);
  clearErrors(form);
  compose.remove();
  panel.show(answer.html, ended);
}

function ended(news) {
  if (news.state !== "succeeded") {
    backToForm(news.error ? { [news.error_field ?? "__all__"]: news.error } : {});
    if (news.state === "cancelled") showNotice(form, "The job was cancelled. What you typed is still here.");
    return true;
  }
  panel.show(news.html);
  const another = document.getElementById("try-another");
  another?.removeAttribute("hidden");
  another?.addEventListener("click", send);
  return true;
}

function backToForm(errors) {
  panel.clear();
  history.replaceState(null, "", formUrl);
  if (!compose.isConnected) {
    document.getElementById("job").before(compose);
    compose.querySelector("h1").focus();
  }
  showErrors(form, errors);
}

if (form) {
  setUpPassphrase(form);
  setUpFile(form);
  form.addEventListener("input", (event) => clearErrorOf(event.target));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
}
panel.bringToLife();

// Back and Forward can cross between the form and a job without loading a page.
addEventListener("popstate", () => {
  const onForm = Boolean(compose?.isConnected);
  const atJob = location.pathname.startsWith("/jobs/");
  if (form && !atJob && !onForm) backToForm({});
  else if (atJob === onForm) location.reload();
});
