// The reveal page. A worker offers what the text may hold and this page opens it, unless the person
// lets the server have the passphrase.

import { onChange } from "../sealing/book.js";
import { judge, sealedSize } from "../sealing/client.js";
import { whileBusy } from "./busy.js";
import { find } from "./calls.js";
import { chosenKeys, setUpContacts } from "./contacts.js";
import { emptyForm, field, readForm, readOptions } from "./fields.js";
import { asJob } from "./following.js";
import { showOpened } from "./opened.js";
import { backToForm, form, isSealed, returnWith, send, setUpForm } from "./page.js";
import { post } from "./requests.js";
import { wipeEveryTab } from "./revealed.js";

const format1Offer = form.querySelector("#format-1");

async function startSealed() {
  const keys = chosenKeys(form);
  const { text, errors } = await readText();
  if (errors) return { errors };
  const options = readOptions(form);
  return asJob((hooks) => findAndOpen(text, keys, options, hooks), { needsThisPage: true });
}

// A file holds only the cover, so the server may read it. It knows far more formats and encodings.
async function readText() {
  if (!field(form, "file").files.length) return { text: field(form, "text").value };
  const data = await readForm(form);
  data.set("read_file", "1");
  return post(form.action, data);
}

async function findAndOpen(text, keys, options, hooks) {
  const judged = await judge(keys);
  // This loads the compressor now. A worker waits only seconds for a verdict, too few for a slow line.
  await sealedSize("Hello.", keys[0]);
  const result = await find(text, options, (payload) => judged.verdict(payload), hooks);
  const open = async (found) => ({ ...found, ...(await judged.open(found.payload)) });
  return { ...result, secrets: await Promise.all(result.found.map(open)) };
}

async function startUnsealed() {
  const data = await readForm(form);
  data.set("passphrase", field(form, "passphrase").value);
  return post(form.action, data);
}

// Once a job has succeeded, nothing brings what was typed back onto the screen.
function ended(news) {
  if (news.state === "succeeded") {
    emptyForm(form);
    // A late Cancel can bring this news before the secrets are opened. They follow.
    if (news.result) showOpened(news.result);
    return Boolean(news.result ?? news.sealed);
  }
  if (news.error_code === "format_1") offerTheServer();
  else returnWith(news);
  return true;
}

function offerTheServer() {
  // Format 1 knew no contacts.
  if (chosenKeys(form)[0].contact) {
    return returnWith({ error_field: "contact", error: "This looks like a cover in format 1, which needs a passphrase." });
  }
  backToForm();
  format1Offer.hidden = false;
  format1Offer.focus();
}

format1Offer.querySelector("button").addEventListener("click", ({ target }) => {
  whileBusy(target, "Sending…", () => send(startUnsealed, ended));
});
// The offer was about that text alone.
form.addEventListener("returned", () => (format1Offer.hidden = true));
form.addEventListener("input", ({ target }) => {
  if (["id_text", "id_file", "id_contact"].includes(target.id)) format1Offer.hidden = true;
});

// Clearing the browser takes the secrets off its open pages too.
onChange(({ cleared }) => cleared && wipeEveryTab());

setUpForm(isSealed ? startSealed : startUnsealed, ended);
if (isSealed) setUpContacts(form, { offerAll: true });
