// Two people's X25519 key pairs as a key, as in stego/keys/contact.py.

import { concat, equal, padded, toBigInt } from "../bytes.js";
import { SealingError } from "../errors.js";
import * as cards from "../format/cards.js";
import { hkdf, x25519 } from "../primitives.js";
import * as utf8 from "../utf8.js";

const BASE_POINT = padded(Uint8Array.of(9), cards.KEY_BYTES);
const CHECK_WORD_BYTES = 12;

export class Identity {
  #private;
  #public;

  /** Use `Identity.from`, which works out the public key. */
  constructor(privateKey, publicKey) {
    this.#private = privateKey;
    this.#public = publicKey;
  }

  static async from(privateKey) {
    return new Identity(privateKey, await x25519(privateKey, BASE_POINT));
  }

  card() {
    return cards.spell(this.#public);
  }

  async contact(card) {
    const theirs = await cards.parse(card);
    if (equal(theirs, this.#public)) {
      const message = "This is your own card. Ask the other person for theirs.";
      throw new SealingError(message, { code: "own_card", field: "card" });
    }
    const shared = await x25519(this.#private, theirs);
    // With a point of low order, anyone could work out the key.
    if (!shared?.some(Boolean)) throw cards.unsafe();
    return new Contact(shared, this.#public, theirs);
  }
}

/** Each direction has its own key, so a reveal also tells who wrote the text. */
export class Contact {
  static saltBytes = 2;
  #shared;
  #mine;
  #theirs;

  constructor(shared, mine, theirs) {
    this.#shared = shared;
    this.#mine = mine;
    this.#theirs = theirs;
  }

  card() {
    return cards.spell(this.#theirs);
  }

  /** Both people see the same words, unless someone swapped a card on its way. */
  async checkWords() {
    const both = [this.#mine, this.#theirs];
    if (toBigInt(this.#mine) > toBigInt(this.#theirs)) both.reverse();
    const bytes = await this.#expand("stego 2 check words", ...both);
    return cards.sayable(bytes.subarray(0, CHECK_WORD_BYTES));
  }

  /** The keys that a message with this salt may have. New messages take the first. */
  async derive(salt) {
    const sent = await this.#expand("stego 2 contact", this.#mine, this.#theirs, salt);
    const received = await this.#expand("stego 2 contact", this.#theirs, this.#mine, salt);
    return [
      { secret: sent, isMine: true },
      { secret: received, isMine: false },
    ];
  }

  /** A contact is strong by construction. */
  async checkStrength() {}

  #expand(purpose, ...parts) {
    return hkdf(this.#shared, concat(utf8.encode(purpose), ...parts), 32);
  }
}
