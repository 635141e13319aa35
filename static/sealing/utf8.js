// UTF-8 that keeps lone surrogates and a leading byte order mark, as the library's does.
// TextEncoder and TextDecoder alone would change both.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const LONE_SURROGATE = /\p{Cs}/u;

/** Takes a string, or an array of characters. */
export function encode(text) {
  const bytes = [];
  for (const character of text) {
    if (LONE_SURROGATE.test(character)) {
      const unit = character.charCodeAt(0);
      bytes.push(0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
    } else {
      bytes.push(...encoder.encode(character));
    }
  }
  return Uint8Array.from(bytes);
}

/** Null unless the bytes are UTF-8 proper, which has no surrogates. */
export function decodeStrictly(bytes) {
  try {
    return decoder.decode(bytes);
  } catch {
    return null;
  }
}

/** Null unless the bytes are UTF-8, surrogates apart. */
export function decode(bytes) {
  const pieces = [];
  let start = 0;
  for (let at = 0; at + 2 < bytes.length; at++) {
    const isSurrogate = bytes[at] === 0xed && bytes[at + 1] >> 5 === 0b101 && bytes[at + 2] >> 6 === 0b10;
    if (!isSurrogate) continue;
    const unit = 0xd000 | ((bytes[at + 1] & 0x3f) << 6) | (bytes[at + 2] & 0x3f);
    pieces.push(decodeStrictly(bytes.subarray(start, at)), String.fromCharCode(unit));
    start = at + 3;
  }
  pieces.push(decodeStrictly(bytes.subarray(start)));
  return pieces.includes(null) ? null : pieces.join("");
}
