// What each method would cost for the secret in the form: the cover's length, and any download.

import { sealedSize } from "../sealing/client.js";
import { chosenKeys } from "./contacts.js";
import { field, readFile } from "./fields.js";
import { chosenModel, models } from "./options.js";

const LAST_SENTENCE = 20; // characters that follow the payload's last bit, on average
const FIRST_SENTENCE = 40; // characters of a sentence that carries nothing

const form = document.querySelector("#compose form");
const note = form.querySelector("#box-note");
const [secret, file] = [field(form, "secret"), field(form, "file")];
const roughly = (count) => count.toLocaleString("en", { maximumSignificantDigits: 2 });

let isMeasuring = false;
let isStale = false;

// One measurement runs at a time, so that fast typing cannot queue up work in front of a hide.
export async function estimate() {
  isStale = true;
  if (isMeasuring) return;
  isMeasuring = true;
  while (isStale) {
    isStale = false;
    const size = file.files[0]?.size ?? new Blob([secret.value]).size;
    const payloadSize = size ? await measure() : null;
    showNote(size, payloadSize);
    showCosts(size, payloadSize);
  }
  isMeasuring = false;
}

// Null for a secret that cannot be sealed. Pressing Hide then says why.
async function measure() {
  try {
    return await sealedSize((await readFile(form)) ?? secret.value, chosenKeys(form)[0]);
  } catch {
    return null;
  }
}

function coverLength(model, payloadSize) {
  const given = (name) => !form.elements[name].disabled && form.elements[name].value.trim();
  const hasOpening = ["reply_to", "topic", "opening", "pool"].some(given);
  const opening = hasOpening ? Math.max(FIRST_SENTENCE, given("opening").length) : 0;
  return opening + (payloadSize - model.serialBytes) * model.charactersPerByte + LAST_SENTENCE;
}

function showNote(size, payloadSize) {
  const model = chosenModel();
  const hasOtherCoder = form.querySelector("[name=optimal]:checked:enabled") || form.elements.bits.value;
  const length = payloadSize && !hasOtherCoder ? coverLength(model, payloadSize) : 0;

  let warning = "";
  if (size > model.secretLimit) {
    const [bytes, limit] = [size, model.secretLimit].map((count) => count.toLocaleString("en"));
    warning = `Too long: ${bytes} bytes, and “${model.title}” hides ${limit} at most`;
  } else if (length > Number(secret.dataset.coverLimit)) {
    warning = "The cover will probably be too long to reveal";
  }
  note.textContent = warning || (length ? `A cover of about ${roughly(length)} characters` : "");
  note.classList.toggle("too-long", Boolean(warning));
}

function describeLength(model, size, payloadSize) {
  if (size > model.secretLimit) return "This secret is too long";
  if (!payloadSize) return `About ${roughly(model.everydayLength)} characters for one line`;
  return `About ${roughly(coverLength(model, payloadSize))} characters`;
}

function showCosts(size, payloadSize) {
  for (const radio of form.querySelectorAll("[name=method]")) {
    const model = radio.checked ? chosenModel() : models.find(({ method }) => method === radio.value);
    const card = radio.closest(".choice");
    card.querySelector("[data-length]").textContent = describeLength(model, size, payloadSize);
    card.querySelector("[data-download]").textContent =
      model.download ? `Server downloads ${Math.round(model.download / 1e6)} MB` : "No download";
  }
}
