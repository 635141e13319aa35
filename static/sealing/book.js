// The identity and its contacts, for the pages. They are kept in this browser and nowhere else.
// book/actions.js has the rules. Failures are as in client.js, and a failed call changes nothing.

import { call, stop } from "./connection.js";
import { SealingError } from "./errors.js";

const otherTabs = new BroadcastChannel("stego-contacts");
otherTabs.addEventListener("message", ({ data }) => data.cleared && forgetKeys());

/** {card}, or null. */
export function identity() {
  return call("identity");
}

/** {card}. An identity that is already there is kept. */
export function createIdentity() {
  return change("createIdentity");
}

/** [{name, card, checkWords}], by name. */
export function contacts() {
  return call("contacts");
}

/** {name, card, checkWords}. Another card under a known name fails with "card_changed". */
export function addContact(name, card, { replace = false } = {}) {
  return change("addContact", name, card, replace);
}

export function removeContact(name) {
  return change("removeContact", name);
}

/** The backup's text. */
export function backup(passphrase) {
  return call("backup", passphrase);
}

/** {card}. Fails with "other_identity" or "card_changed" where it would overwrite something. */
export function restore(text, passphrase, { replace = false } = {}) {
  return change("restore", text, passphrase, replace);
}

/** The listener gets {cleared} whenever another tab has changed the book. */
export function onChange(listener) {
  otherTabs.addEventListener("message", ({ data }) => listener(data));
}

/** All of this origin's storage, caches and service workers. The session's cookie is the server's. */
export async function clearEverything() {
  forgetKeys();
  const steps = [
    () => localStorage.clear(),
    () => sessionStorage.clear(),
    () => each(indexedDB.databases(), deleteDatabase),
    () => each(caches.keys(), (name) => caches.delete(name)),
    () => each(navigator.serviceWorker?.getRegistrations(), (worker) => worker.unregister()),
  ];
  // One kind of storage that fails must not leave the others as they are.
  const outcomes = await Promise.allSettled(steps.map(async (step) => step()));
  otherTabs.postMessage({ cleared: true });
  if (outcomes.some(({ status }) => status === "rejected")) {
    const message =
      "The browser did not let the site clear all of its storage. Delete this site's data in the " +
      "browser's settings.";
    throw new SealingError(message, { code: "storage_barred" });
  }
}

async function change(action, ...values) {
  const result = await call(action, ...values);
  otherTabs.postMessage({ cleared: false });
  navigator.storage.persist(); // Or else a browser that is short of space may delete the key unasked.
  return result;
}

function forgetKeys() {
  stop(new SealingError("This browser has been cleared.", { code: "cleared" }));
}

async function each(pending, action) {
  await Promise.all(((await pending) ?? []).map(action));
}

function deleteDatabase({ name }) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.deleteDatabase(name);
    request.onsuccess = resolve;
    request.onerror = reject;
  });
}
