// Sends the form without leaving the page. The server forgets what was typed, so this page is the only place from
// which a refused job can be corrected, or another cover tried.

import { whileBusy } from "./busy.js";
import { clearErrorOf, clearErrors, showErrors, showNotice } from "./errors.js";
import { emptyForm, readForm, setUpFile, setUpPassphrase, wasGenerated } from "./fields.js";
import * as panel from "./panel.js";
import * as receipt from "./receipt.js";
import { inOneLine, post } from "./requests.js";

const LEAVE_QUESTION = "You have not copied the passphrase, and nobody can open the text without it. Leave anyway?";

const compose = document.getElementById("compose");
const form = compose?.querySelector("form");
const formUrl = location.pathname + location.search;
const isHide = Boolean(form?.elements.secret);
let sent = null; // the form's data as it was sent, for "Try another"
let result = null; // the address and HTML of the last cover

async function send() {
  const { data, errors } = await readForm(form);
  const answer = errors ? { errors } : await post(form.action, data);
  if (answer.errors) return showErrors(form, answer.errors);
  if (isHide) {
    sent = data;
    const passphrase = data.get("passphrase");
    receipt.hold(passphrase, { generated: wasGenerated(passphrase) });
  }
  history.pushState(null, "", answer.url);
  clearErrors(form);
  compose.remove();
  panel.show(answer.html, ended);
}

async function tryAnother() {
  const data = sent;
  const answer = await post(form.action, data);
  if (sent !== data) return; // Back was pressed meanwhile.
  if (answer.errors) return panel.complain(inOneLine(answer.errors));
  history.replaceState(null, "", answer.url);
  panel.show(answer.html, ended);
}

// Once a job has succeeded, nothing brings what was typed back onto the screen.
function ended(news) {
  if (news.state === "succeeded") {
    emptyForm(form);
    if (!isHide) return false;
    result = { url: location.pathname, html: news.html };
    showResult();
  } else if (result) {
    showResult();
    panel.complain(`${news.error ?? "The job was cancelled."} This is the text from before.`);
  } else {
    backToForm();
    showErrors(form, news.error ? { [news.error_field ?? "__all__"]: news.error } : {});
    if (news.state === "cancelled") showNotice(form, "The job was cancelled. What you typed is still here.");
  }
  return true;
}

function showResult() {
  history.replaceState(null, "", result.url);
  panel.show(result.html);
  const button = document.getElementById("try-another");
  button.hidden = false;
  button.addEventListener("click", () => whileBusy(button, "Sending…", tryAnother));
}

function backToForm() {
  sent = result = null;
  receipt.drop();
  panel.clear();
  history.replaceState(null, "", formUrl);
  document.getElementById("job").before(compose);
  compose.querySelector("h1").focus();
}

function goBack() {
  if (receipt.atRisk() && !confirm(LEAVE_QUESTION)) return history.forward();
  emptyForm(form);
  backToForm();
}

if (form) {
  setUpPassphrase(form);
  setUpFile(form);
  form.addEventListener("input", (event) => clearErrorOf(event.target));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form.querySelector("#send"), "Sending…", send);
  });
}
panel.bringToLife();

// Back and Forward can cross between the form and a job without loading a page.
addEventListener("popstate", () => {
  const onForm = Boolean(compose?.isConnected);
  const atJob = location.pathname.startsWith("/jobs/");
  if (form && !atJob && !onForm) goBack();
  else if (atJob === onForm) location.reload();
});

// A browser may also bring a page back from memory, as it was left. That is welcome only if it saves a passphrase.
addEventListener("pageshow", (event) => {
  if (!event.persisted || receipt.atRisk()) return;
  if (form) emptyForm(form);
  panel.clear();
  location.reload();
});
