// Small things done to Uint8Arrays.

export function concat(...parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Looks at every byte, so that the time does not tell where two tags differ. */
export function equal(first, second) {
  const difference = first.reduce((bits, byte, at) => bits | (byte ^ second[at]), 0);
  return first.length === second.length && difference === 0;
}

/** Exactly `size` bytes: cut there, or filled up with zeros. */
export function padded(bytes, size) {
  const whole = new Uint8Array(size);
  whole.set(bytes.subarray(0, size));
  return whole;
}

export function random(size) {
  return crypto.getRandomValues(new Uint8Array(size));
}

export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function fromHex(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** Big-endian. */
export function toBigInt(bytes) {
  return BigInt(`0x0${toHex(bytes)}`);
}

export function fromBigInt(number, size) {
  return fromHex(number.toString(16).padStart(2 * size, "0"));
}
