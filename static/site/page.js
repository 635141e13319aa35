// Moves between a form and its job without leaving the page. The server forgets what was typed, or
// never learns it, so only this page can correct a refused job or try another cover.

import { available } from "../sealing/client.js";
import { whileBusy } from "./busy.js";
import { clearErrorOf, clearErrors, showErrors, showNotice } from "./errors.js";
import { emptyForm, removeFile, setUpFile, setUpPassphrase } from "./fields.js";
import * as panel from "./panel.js";
import * as receipt from "./receipt.js";
import { errorsOf } from "./requests.js";

const LEAVE_QUESTION = "You have not copied the passphrase, and nobody can open the text without it. Leave anyway?";

const compose = document.getElementById("compose");
const formUrl = location.pathname + location.search;
export const form = compose?.querySelector("form");
export const isSealed = Boolean(form?.hasAttribute("data-sealed"));

// `start` resolves to `{ errors }` or to a job, as `panel.show` takes it, with its `url`.
// `onEnd` is `panel.show`'s.
export function setUpForm(start, onEnd) {
  setUpPassphrase(form);
  setUpFile(form);
  form.addEventListener("input", (event) => clearErrorOf(event.target));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form.querySelector("#send"), "Sending…", () => send(start, onEnd));
  });
  if (isSealed) checkSealing();
}

// Where sealing cannot work, the form sends nothing, under a notice that offers the server instead.
async function checkSealing() {
  const [notice, button] = [form.querySelector("#cannot-seal"), form.querySelector("#send")];
  notice.hidden = true;
  button.disabled = false;
  if (await available()) return;
  if (!isSecureContext) notice.querySelector("span").textContent = "This address is not a secure (HTTPS) one";
  notice.classList.add("certain");
  notice.hidden = false;
  button.disabled = true;
}

export async function send(start, onEnd) {
  const job = await start().catch((error) => {
    if (error.code === "file_changed") removeFile(form);
    return { errors: errorsOf(error) };
  });
  if (job.errors) return showErrors(form, job.errors);
  history.pushState(null, "", job.url);
  clearErrors(form);
  compose.remove();
  panel.show(job, onEnd);
}

// After a job that failed or was cancelled.
export function returnWith(news) {
  backToForm();
  showErrors(form, news.error ? { [news.error_field ?? "__all__"]: news.error } : {});
  if (news.state === "cancelled") showNotice(form, "The job was cancelled. What you typed is still here.");
}

// The form gets a "returned" event, on which its page forgets the job.
export function backToForm() {
  receipt.drop();
  panel.clear();
  history.replaceState(null, "", formUrl);
  document.getElementById("job").before(compose);
  compose.querySelector("h1").focus();
  form.dispatchEvent(new Event("returned"));
}

function goBack() {
  if (receipt.atRisk() && !confirm(LEAVE_QUESTION)) return history.forward();
  emptyForm(form);
  backToForm();
}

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
