// A card is a public key and a checksum against typos, as 56 characters of Crockford's base 32.
// This follows stego/formats/v2/cards.py.

import { concat, equal, fromBigInt, toBigInt } from "../bytes.js";
import { SealingError } from "../errors.js";
import { sha256 } from "../primitives.js";
import * as utf8 from "../utf8.js";
import { tidy } from "./text.js";

export const KEY_BYTES = 32;
export const CONSONANTS = "bdfghjklmnprstvz";
export const VOWELS = "aiou";
const PREFIX = "stego-";
const CHECKSUM_BYTES = 3;
const CHARACTERS = 56;
const LONGEST_TYPED = 2000; // characters, with a link around the card
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const FIELD_PRIME = 2n ** 255n - 19n;

export async function spell(publicKey) {
  const number = toBigInt(concat(publicKey, await checksum(publicKey)));
  const digits = number.toString(32).padStart(CHARACTERS, "0");
  return PREFIX + digits.replace(/./g, (digit) => ALPHABET[parseInt(digit, 32)]).toLowerCase();
}

/** The public key in a card or in its link, whatever happened to its case and spacing. */
export async function parse(typed) {
  if (typeof typed !== "string" || [...typed].length > LONGEST_TYPED) {
    throw mistyped("This is not a card.");
  }
  const fragment = tidy(typed).join("").split("#").at(-1);
  const signs = fragment.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase().replace(/^STEGO/, "");
  if (signs.length !== CHARACTERS || !/^[0-9A-TV-Z]+$/.test(signs)) {
    throw mistyped(`A card is '${PREFIX}' and ${CHARACTERS} letters and digits.`);
  }
  const data = decode(signs);
  const publicKey = data.slice(0, KEY_BYTES);
  if (!equal(data.subarray(KEY_BYTES), await checksum(publicKey))) {
    throw mistyped("This card has a wrong character.");
  }
  // Another spelling of some key, which no identity has.
  if (toBigInt(publicKey.slice().reverse()) >= FIELD_PRIME) throw unsafe();
  return publicKey;
}

export function unsafe() {
  const message = "This card holds no safe key. Ask for it again.";
  return new SealingError(message, { code: "unsafe_card", field: "card" });
}

/** A word of five letters for every sixteen bits. */
export function sayable(data) {
  const words = [];
  for (let at = 0; at < data.length; at += 2) {
    const bits = (data[at] << 8) | data[at + 1];
    const consonant = (shift) => CONSONANTS[(bits >> shift) & 15];
    const vowel = (shift) => VOWELS[(bits >> shift) & 3];
    words.push(consonant(12) + vowel(10) + consonant(6) + vowel(4) + consonant(0));
  }
  return words.join(" ");
}

function decode(signs) {
  const digits = signs.replace(/O/g, "0").replace(/[IL]/g, "1");
  const number = [...digits].reduce((sum, digit) => sum * 32n + BigInt(ALPHABET.indexOf(digit)), 0n);
  return fromBigInt(number, KEY_BYTES + CHECKSUM_BYTES);
}

async function checksum(publicKey) {
  const digest = await sha256(concat(utf8.encode("stego 2 card"), publicKey));
  return digest.subarray(0, CHECKSUM_BYTES);
}

function mistyped(problem) {
  const message = `${problem} Copy it again, whole.`;
  return new SealingError(message, { code: "mistyped_card", field: "card" });
}
