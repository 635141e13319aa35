// The address book as one record in IndexedDB: {identity, cards}, as in a backup.
// A write is whole or not at all.

import { SealingError } from "../errors.js";

const DATABASE = "stego-contacts";
const STORE = "book";
const RECORD = "contents";

/** Null if there is no identity yet. */
export async function read() {
  return (await transact("readonly", (store) => store.get(RECORD))) ?? null;
}

/** Saves what `change` makes of the contents, unless it throws. Tabs take turns. */
export async function update(change) {
  const work = async () => {
    const contents = await change(await read());
    await transact("readwrite", (store) => store.put(contents, RECORD));
    return contents;
  };
  await read(); // Locks are barred along with storage, and this says so better.
  return navigator.locks.request(DATABASE, work);
}

async function transact(mode, action) {
  let database;
  try {
    database = await open();
    const transaction = database.transaction(STORE, mode, { durability: "strict" });
    const request = action(transaction.objectStore(STORE));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return request.result;
  } catch (error) {
    throw error?.name === "QuotaExceededError" ? full() : barred();
  } finally {
    database?.close(); // An open one would keep another tab from clearing the browser.
  }
}

function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function full() {
  const message =
    "This browser's storage is full, so nothing was changed. Free some space on the device, and try again.";
  return new SealingError(message, { code: "storage_full" });
}

function barred() {
  const message =
    "This browser does not let the site use its storage, where contacts are kept. Nothing was " +
    "changed. Allow cookies and site data for this site, and try again.";
  return new SealingError(message, { code: "storage_barred" });
}
