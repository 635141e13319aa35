// The hide page. It seals the secret here and sends only the payload, unless the person chose otherwise.

import { whileBusy } from "./busy.js";
import { chosenKeys, setUpContacts } from "./contacts.js";
import { estimate } from "./estimate.js";
import { emptyForm, field, readFile, readForm, readOptions, wasGenerated } from "./fields.js";
import { asJob } from "./following.js";
import { sealAndWrite } from "./hiding.js";
import { models, narrow } from "./options.js";
import { form, isSealed, returnWith, setUpForm } from "./page.js";
import * as panel from "./panel.js";
import * as receipt from "./receipt.js";
import { inOneLine, post } from "./requests.js";
import "./sentences.js";

let order = null; // what was asked for: `{ start, key, secretBits }`
let result = null; // the address and HTML of the last cover

async function sealedOrder() {
  const secret = (await readFile(form)) ?? field(form, "secret").value;
  const [key] = chosenKeys(form);
  const options = readOptions(form);
  const hide = async (hooks) => (await sealAndWrite(secret, key, options, hooks)).hidden;
  return { key, secretBits: bitsOf(secret), start: () => asJob(hide) };
}

async function unsealedOrder() {
  const data = await readForm(form);
  return { key: { passphrase: data.get("passphrase") }, start: () => post(form.action, data) };
}

// As the library counts them: seven to a character of ASCII text, and otherwise eight to a byte.
function bitsOf(secret) {
  if (secret.bytes) return 8 * secret.bytes.length;
  const size = new Blob([secret]).size;
  return (size === secret.length ? 7 : 8) * size;
}

async function start() {
  const asked = await (isSealed ? sealedOrder() : unsealedOrder());
  const job = await asked.start();
  if (job.errors) return job;
  order = asked;
  const { passphrase, contact } = order.key;
  if (contact) receipt.holdContact(contact);
  else receipt.hold(passphrase, { generated: wasGenerated(passphrase) });
  return job;
}

async function tryAnother() {
  const asked = order;
  const job = await asked.start();
  if (order !== asked) return; // Back was pressed meanwhile.
  if (job.errors) return panel.complain(inOneLine(job.errors));
  history.replaceState(null, "", job.url);
  panel.show(job, ended);
}

// Once a job has succeeded, nothing brings what was typed back onto the screen.
function ended(news) {
  if (news.state === "succeeded") {
    emptyForm(form);
    panel.showAt(news);
  } else if (result) {
    panel.showAt(result);
    panel.complain(`${news.error ?? "The job was cancelled."} This is the text from before.`);
  } else {
    returnWith(news);
  }
  return true;
}

// Adds to a cover's panel what only this page knows. A rewritten cover passes through here too.
function complete({ detail: { html } }) {
  const button = document.getElementById("try-another");
  if (!button || !order) return;
  result = { url: location.pathname, html };
  button.hidden = false;
  button.addEventListener("click", () => whileBusy(button, "Sending…", tryAnother));

  for (const need of document.querySelectorAll("[data-key]")) {
    need.hidden = need.dataset.key !== (order.key.contact ? "contact" : "passphrase");
  }
  const rate = document.getElementById("rate");
  if (order.secretBits) {
    rate.querySelector("span").textContent = Math.round((100 * order.secretBits) / (7 * rate.dataset.characters));
    rate.hidden = false;
  }
}

panel.element.addEventListener("shown", complete);
form.addEventListener("returned", () => (order = result = null));

if (models.length) {
  form.addEventListener("input", estimate);
  form.addEventListener("change", () => {
    narrow();
    estimate();
  });
  narrow();
  estimate();
}
setUpForm(start, ended);
if (isSealed) setUpContacts(form);
