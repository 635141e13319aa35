// The arithmetic coder of stego/formats/coder.py. Its 56-bit numbers need BigInt.
// Both directions have `code(table, symbol)`, so that one loop can compress and decompress.

import { fromBigInt, padded, toBigInt } from "../bytes.js";

const HEAD_BYTES = 7;
const FULL_SPAN = 1n << 56n;
const LEAST_SPAN = 1n << 48n;

export function sum(table) {
  return table.reduce((total, frequency) => total + frequency, 0);
}

/** What lies below a symbol's share, the share scaled back up, and the bytes it was scaled by. */
function narrow(span, table, symbol) {
  const low = sum(table.slice(0, symbol));
  const whole = sum(table);
  const high = low + table[symbol];
  const unit = span / BigInt(whole);
  const below = unit * BigInt(low);
  // The last symbol takes what the division left over.
  let share = (high === whole ? span : unit * BigInt(high)) - below;
  let shifted = 0;
  for (; share < LEAST_SPAN; shifted++) share <<= 8n;
  return { below, span: share, shifted };
}

export class Encoder {
  #low = 0n;
  #span = FULL_SPAN;
  #size = HEAD_BYTES;

  code(table, symbol) {
    const { below, span, shifted } = narrow(this.#span, table, symbol);
    this.#low = (this.#low + below) << BigInt(8 * shifted);
    this.#span = span;
    this.#size += shifted;
    return symbol;
  }

  /** The shortest bytes from which a Decoder gets the same symbols. */
  finish() {
    for (let bits = BigInt(8 * HEAD_BYTES); ; bits -= 8n) {
      const roundedUp = -(-this.#low >> bits) << bits;
      if (roundedUp < this.#low + this.#span) {
        const bytes = fromBigInt(roundedUp, this.#size);
        return bytes.slice(0, bytes.findLastIndex(Boolean) + 1);
      }
    }
  }
}

export class Decoder {
  #data;
  #value;
  #span = FULL_SPAN;
  #position = HEAD_BYTES;

  constructor(data) {
    this.#data = data;
    this.#value = toBigInt(padded(data, HEAD_BYTES));
  }

  /** The symbol that the bytes point at. Beyond their end they are zeros. */
  code(table) {
    const whole = sum(table);
    const target = Math.min(Number(this.#value / (this.#span / BigInt(whole))), whole - 1);
    let symbol = 0;
    for (let low = 0; low + table[symbol] <= target; symbol++) low += table[symbol];

    const { below, span, shifted } = narrow(this.#span, table, symbol);
    this.#value -= below;
    this.#span = span;
    for (let step = 0; step < shifted; step++) {
      this.#value = (this.#value << 8n) | BigInt(this.#data[this.#position++] ?? 0);
    }
    return symbol;
  }
}
