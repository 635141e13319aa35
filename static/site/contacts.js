// Offers this browser's contacts in place of a passphrase.

import { contacts, onChange } from "../sealing/book.js";
import { field } from "./fields.js";

let names = [];

export async function setUpContacts(form, { offerAll = false } = {}) {
  const list = field(form, "contact");
  const passphraseField = form.querySelector("#passphrase-field");

  async function refresh() {
    // Storage may be barred, and a passphrase needs none.
    const fresh = (await contacts().catch(() => [])).map(({ name }) => name);
    if (JSON.stringify(fresh) === JSON.stringify(names)) return;
    const previous = list.value;
    names = fresh;
    // Values are JSON, so that no name can be mistaken for another choice.
    const options = names.map((name) => new Option(name, JSON.stringify([name])));
    if (offerAll && names.length > 1) options.unshift(new Option("Any of my contacts", JSON.stringify(names)));
    list.replaceChildren(list.options[0], ...options);
    list.value = options.some(({ value }) => value === previous) ? previous : "";
    form.querySelector("#contact-field").hidden = names.length === 0;
    passphraseField.hidden = Boolean(list.value);
  }

  list.addEventListener("change", () => (passphraseField.hidden = Boolean(list.value)));
  form.addEventListener("reset", () => (passphraseField.hidden = false));
  onChange(refresh);
  await refresh();
}

export function chosenKeys(form) {
  const chosen = field(form, "contact")?.value;
  if (chosen) return JSON.parse(chosen).map((contact) => ({ contact }));
  return [{ passphrase: field(form, "passphrase").value }];
}
