// One conversation for each contact: `{ name, card, thread, draft }`. They live in memory, unless one is kept.

import { contacts, identity } from "../sealing/book.js";
import { fromBase64 } from "../sealing/bytes.js";
import { judge } from "../sealing/client.js";
import * as storage from "./storage.js";
import { merge } from "./thread.js";

let byCard = new Map();
let ownCard = null;

export function all() {
  return [...byCard.values()];
}

// Follows the address book, which another tab may have changed. A contact who is gone takes their messages along.
export async function refresh() {
  const [me, book] = await Promise.all([identity(), contacts()]);
  const known = me?.card === ownCard ? byCard : new Map();
  ownCard = me?.card;
  byCard = new Map();
  for (const { name, card } of book) {
    const conversation = known.get(card) ?? { card, thread: [], draft: { secret: "", file: null } };
    byCard.set(card, Object.assign(conversation, { name }));
  }
  for (const card of storage.keptCards()) if (!byCard.has(card)) storage.forget(card);
}

export function dropAll() {
  byCard = new Map();
}

// The book has keys by name, and a name may have been given another card since the page last looked.
export async function keyOf({ card }) {
  const contact = (await contacts()).find((each) => each.card === card);
  if (!contact) throw new Error("This contact was removed, or their card has changed. Check your contacts.");
  return { contact: contact.name };
}

export function isKept({ card }) {
  return storage.kept(card) !== null;
}

export async function loadKept(conversation) {
  const stored = storage.kept(conversation.card) ?? [];
  const known = new Map(conversation.thread.map((message) => [message.id, message]));
  if (stored.every(({ id }) => known.has(id))) return;
  const opener = await judge([await keyOf(conversation)]);
  const messages = [];
  for (const { id, cover } of stored) {
    // What was kept under an earlier identity does not open. It stays stored, in case that one is restored.
    const opened = known.get(id) ?? (await opener.open(fromBase64(id)).catch(() => null));
    if (opened) messages.push({ id, cover, secret: opened.secret, isMine: opened.isMine });
  }
  merge(conversation.thread, messages);
}

// Together with whatever another tab has kept meanwhile.
export function keep({ card, thread }) {
  const messages = [...thread];
  merge(messages, storage.kept(card) ?? []);
  storage.keep(card, messages);
}

export function forget({ card }) {
  storage.forget(card);
}
