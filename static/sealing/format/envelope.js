// salt | tag (8) | encrypted header and body, with a check byte put in after the first seven bytes.
// stego/formats/v2/envelope.py has the reasons.

import { concat, equal, padded } from "../bytes.js";
import { aesCtr, hkdf, hmac } from "../primitives.js";
import * as utf8 from "../utf8.js";
import { LONGEST_HEADER, header, parseHeader } from "./packing.js";

const TAG_BYTES = 8;
const CHECKED_BYTES = 7;
export const HEAD_BYTES = CHECKED_BYTES + 1;

export async function subkeys(master) {
  const raw = await hkdf(master, utf8.encode("stego 2 envelope"), 96);
  return { mac: raw.slice(0, 32), cipher: raw.slice(32, 64), check: raw.slice(64) };
}

export function sealedSize(saltBytes, { kind, body }) {
  return overhead(saltBytes) + header(kind, body.length).length + body.length;
}

export async function seal(keys, salt, { kind, body }) {
  const plaintext = concat(header(kind, body.length), body);
  const tag = await tagOf(keys, plaintext);
  const sealed = concat(salt, tag, await crypt(keys, tag, plaintext));
  const check = await checkByte(keys, sealed);
  return concat(sealed.subarray(0, CHECKED_BYTES), [check], sealed.subarray(CHECKED_BYTES));
}

/**
 * The bytes may stop short of the payload's end, or run past it. `size` is the whole payload's as
 * far as they tell, or 0 under a wrong key. There is a `content` only if the tag verified.
 */
export async function unseal(keys, saltBytes, payload) {
  if (payload[CHECKED_BYTES] !== (await checkByte(keys, payload))) return { size: 0 };
  const unchecked = concat(payload.subarray(0, CHECKED_BYTES), payload.subarray(HEAD_BYTES));
  const tag = unchecked.subarray(saltBytes, saltBytes + TAG_BYTES);
  const encrypted = unchecked.subarray(saltBytes + TAG_BYTES);
  const start = encrypted.subarray(0, LONGEST_HEADER);
  const found = start.length && parseHeader(await crypt(keys, tag, start));
  if (!found) return { size: overhead(saltBytes) + 1 };

  const length = found.size + found.length;
  const size = overhead(saltBytes) + length;
  if (encrypted.length < length) return { size };
  const plaintext = await crypt(keys, tag, encrypted.subarray(0, length));
  if (!equal(tag, await tagOf(keys, plaintext))) return { size };
  return { size, content: { kind: found.kind, body: plaintext.slice(found.size) } };
}

function overhead(saltBytes) {
  return saltBytes + 1 + TAG_BYTES;
}

async function checkByte(keys, payload) {
  return (await hmac(keys.check, payload.subarray(0, CHECKED_BYTES)))[0];
}

async function tagOf(keys, plaintext) {
  return (await hmac(keys.mac, plaintext)).subarray(0, TAG_BYTES);
}

function crypt(keys, tag, data) {
  return aesCtr(keys.cipher, padded(tag, 16), data);
}
