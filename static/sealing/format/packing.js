// The header that says how a secret is packed, as in stego/formats/packing.py.

import { padded } from "../bytes.js";
import * as utf8 from "../utf8.js";

export const LONGEST_SECRET = 32 * 1024; // bytes
export const LONGEST_HEADER = 3;
const LONGEST_NAME = 255; // bytes
const LONGEST_BODY = LONGEST_SECRET + LONGEST_NAME + 2;

// A kind is one of three forms, plus IS_BYTES where the secret was not text; or LISTED, or NAMED.
export const MODELLED = 0;
export const DEFLATED = 2;
export const RAW = 4;
export const IS_BYTES = 1;
export const LISTED = 6;
export const NAMED = 7;

/** Whether it is the name of a file, and nothing more. */
export function isFileName(name) {
  const isPlain = /[^. ]/.test(name) && !/[/\\\x00-\x1f\x7f\p{Cs}]/u.test(name);
  return isPlain && utf8.encode(name).length <= LONGEST_NAME;
}

export function header(kind, length) {
  if (kind === MODELLED && length < 1 << 7) return Uint8Array.of(length);
  if (length < 1 << 11) return Uint8Array.of(0x80 | (kind << 3) | (length >> 8), length & 255);
  return Uint8Array.of(0xc0 | (kind << 3) | (length >> 16), (length >> 8) & 255, length & 255);
}

/** From a header's bytes and any that follow: its size, the kind and the body's length, or null. */
export function parseHeader(start) {
  const [first, second, third] = padded(start, LONGEST_HEADER);
  if (first < 0x80) return { size: 1, kind: MODELLED, length: first };
  const size = first < 0xc0 ? 2 : 3;
  const kind = (first >> 3) & 7;
  const high = ((first & 7) << 8) | second;
  const length = size === 2 ? high : (high << 8) | third;
  return length <= LONGEST_BODY ? { size, kind, length } : null;
}
