// What a contact may be called, and when two names are the same.

import { SealingError } from "../errors.js";
import { WHITE_SPACE } from "../format/text.js";

const LONGEST = 60;

export function checkedName(typed) {
  const name = typeof typed === "string" ? spaced(typed.normalize("NFC")) : "";
  if (!name || [...name].length > LONGEST || /[\p{Cc}\p{Cs}]/u.test(name)) {
    const message = `A contact's name has 1 to ${LONGEST} characters, and no control character.`;
    throw new SealingError(message, { code: "invalid_name", field: "name" });
  }
  return name;
}

/** Whatever its case, so that a new card for "ana" cannot slip in beside "Ana" without a warning. */
export function knownName(name, cards) {
  if (cards.has(name)) return name;
  return [...cards.keys()].find((known) => folded(known) === folded(name));
}

function folded(name) {
  return spaced(name.normalize("NFKC").toUpperCase().toLowerCase());
}

function spaced(text) {
  return text.split(WHITE_SPACE).filter(Boolean).join(" ");
}
