// The address book, with the rules of stego/keys/book.py. It runs in the worker, so the private key
// never reaches a page. Every call reads the storage afresh, so tabs agree.

import { random } from "../bytes.js";
import { SealingError } from "../errors.js";
import * as backups from "../format/backup.js";
import { KEY_BYTES } from "../format/cards.js";
import { Identity } from "../keys/contact.js";
import { Passphrase } from "../keys/passphrase.js";
import { checkedName, knownName } from "./names.js";
import { read, update } from "./storage.js";

export async function identity() {
  const contents = await read();
  return contents && { card: await ownCard(contents) };
}

/** The one that is there, if there is one. */
export async function createIdentity() {
  const contents = await update(orNewIdentity);
  return { card: await ownCard(contents) };
}

export async function contacts() {
  const contents = await read();
  if (!contents) return [];
  const me = await Identity.from(contents.identity);
  const sorted = [...contents.cards].sort(([first], [second]) => first.localeCompare(second));
  return Promise.all(sorted.map(async ([name, card]) => described(name, await me.contact(card))));
}

/** The key for sealing and opening. */
export async function contact(name) {
  const contents = await read();
  const card = contents?.cards.get(knownName(name, contents.cards));
  if (!card) throw unknown(name);
  return (await Identity.from(contents.identity)).contact(card);
}

/** The first contact makes the identity, if there is none. */
export async function addContact(typedName, typedCard, replace) {
  let added;
  await update(async (present) => {
    const contents = await orNewIdentity(present);
    const { cards } = contents;
    const theirs = await (await Identity.from(contents.identity)).contact(typedCard);
    const name = checkedName(typedName);
    added = await described(knownName(name, cards) ?? name, theirs);
    const owners = [...cards.keys()].filter((other) => cards.get(other) === added.card);
    if (owners.length && !owners.includes(added.name)) {
      const message = `You already have this card, as '${owners[0]}'.`;
      throw new SealingError(message, { code: "known_card", field: "card" });
    }
    setCard(cards, added.name, added.card, replace);
    return contents;
  });
  return added;
}

export async function removeContact(name) {
  await update((contents) => {
    if (!contents?.cards.delete(knownName(name, contents.cards))) throw unknown(name);
    return contents;
  });
}

export async function backup(typed) {
  const passphrase = new Passphrase(typed);
  const contents = await read();
  if (!contents) {
    const message = "You have no identity yet. Make one, or restore a backup.";
    throw new SealingError(message, { code: "no_identity", field: "identity" });
  }
  await passphrase.checkStrength();
  return backups.seal(contents, passphrase);
}

/** A backup of this identity adds its contacts. With `replace`, it wins wherever the two differ. */
export async function restore(text, typed, replace) {
  const saved = await normalised(await backups.unseal(text, new Passphrase(typed)));
  await update((present) => merged(present, saved, replace));
  return { card: await ownCard(saved) };
}

async function orNewIdentity(contents) {
  if (contents) return contents;
  const fresh = { identity: random(KEY_BYTES), cards: new Map() };
  await ownCard(fresh); // A browser without X25519 fails here, before anything is stored.
  return fresh;
}

async function ownCard(contents) {
  return (await Identity.from(contents.identity)).card();
}

async function described(name, key) {
  return { name, card: await key.card(), checkWords: await key.checkWords() };
}

/** With every card checked, and spelled in the one way that lets cards be compared. */
async function normalised({ identity, cards }) {
  const me = await Identity.from(identity);
  const spelled = new Map();
  for (const [name, card] of cards) {
    const key = await me.contact(card).catch(() => Promise.reject(backups.damaged()));
    spelled.set(name, await key.card());
  }
  return { identity, cards: spelled };
}

async function merged(present, saved, replace) {
  if (!present) return saved;
  if ((await ownCard(present)) !== (await ownCard(saved))) {
    if (replace) return saved;
    const message =
      "The backup holds another identity. Restoring it would drop the present one and its " +
      "contacts, and nothing else opens their messages. Back that up first.";
    throw new SealingError(message, { code: "other_identity", field: "backup" });
  }
  const cards = new Map(present.cards);
  for (const [name, card] of saved.cards) {
    setCard(cards, knownName(name, present.cards) ?? name, card, replace);
  }
  return { identity: saved.identity, cards };
}

function setCard(cards, name, card, replace) {
  if (cards.has(name) && cards.get(name) !== card && !replace) {
    const message =
      `You have another card for '${name}'. They may have a new identity, or someone may be ` +
      "posing as them: ask them, in person or by voice. Their past messages open only with the " +
      "card that you have now.";
    throw new SealingError(message, { code: "card_changed", field: "card" });
  }
  cards.set(name, card);
}

function unknown(name) {
  const message = `You have no contact named '${name}' in this browser.`;
  return new SealingError(message, { code: "unknown_contact", field: "name" });
}
