// The form that takes a paste, and finds in it the messages of every contact.

import { toBase64 } from "../sealing/bytes.js";
import { judge } from "../sealing/client.js";
import { find } from "../site/calls.js";
import { showErrors, showNotice } from "../site/errors.js";
import * as conversations from "./conversations.js";
import { oldestFirst } from "./thread.js";
import { onSubmit } from "./working.js";

// The library's own words for these speak of a passphrase, and this page has none.
const KEY_CODES = ["wrong_key", "format_1"];
const NO_KEY =
  "None of your contacts’ keys opens this text. Check that it is whole, and that you have each other’s cards. " +
  "A cover that has a passphrase opens on the site’s Reveal page.";

const form = document.getElementById("reading");
const serialField = document.getElementById("serial-field");
const { text, serial } = form.elements;

// `onRead` gets a Map from each conversation to its messages in the paste.
export function setUpReading(onRead) {
  onSubmit(form, "Revealing", async (control) => {
    const pasted = text.value;
    const { messages, unopened } = await read(pasted, control).catch((error) => {
      throw advise(error);
    });
    control.signal.throwIfAborted();
    if (unopened) {
      showErrors(form, { text: `Another part of the text gave no secret. ${advise(unopened).message}` });
    } else if (text.value === pasted) {
      text.value = serial.value = "";
      serialField.hidden = true;
    }
    onRead(messages);
  });
}

// A shared text waits for a tap. Anything can be shared, and revealing sends it to the server.
export function offerShared(shared) {
  text.value = shared;
  showNotice(form, "Here is the text that you shared. Reveal sends it to the server.");
}

async function read(pasted, control) {
  await conversations.refresh();
  const byName = new Map(conversations.all().map((each) => [each.name, each]));
  const opener = await judge([...byName.keys()].map((contact) => ({ contact })));
  const options = { serial: serial.value, forget: true };
  const { found, unopened } = await find(pasted, options, (payload) => opener.verdict(payload), control);

  const messages = new Map();
  for (const { payload, cover } of oldestFirst(found)) {
    const { secret, key, isMine } = await opener.open(payload);
    const conversation = byName.get(key.contact);
    if (!messages.has(conversation)) messages.set(conversation, []);
    messages.get(conversation).push({ id: toBase64(payload), secret, isMine, cover });
  }
  return { messages, unopened };
}

// A short STBS cover is not always recognised as one, so any failure offers the serial's field.
function advise({ code, field, message }) {
  if (["text", "serial", "passphrase"].includes(field)) serialField.hidden = false;
  return KEY_CODES.includes(code) ? { field: "text", message: NO_KEY } : { field, message };
}
