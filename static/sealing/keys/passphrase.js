// A passphrase as a key, as in stego/keys/passphrase.py.

import { concat } from "../bytes.js";
import { onDemand } from "../downloads.js";
import { SealingError } from "../errors.js";
import { CONSONANTS, VOWELS } from "../format/cards.js";
import { WHITE_SPACE, tidy } from "../format/text.js";
import { argon2id } from "../primitives.js";
import * as utf8 from "../utf8.js";

const SHORTEST = 8; // characters, for sealing; opening takes any
const LONGEST = 1024;
// The five sayable words that the Generate button makes, however they were typed again.
const WORD = `[${CONSONANTS}][${VOWELS}][${CONSONANTS}][${VOWELS}][${CONSONANTS}]`;
const GENERATED = new RegExp(`^${WORD}(?:[ -]+${WORD}){4}$`, "i");
const OUTER_SPACE = " \t\n\v\f\r";

const commonPasswords = onDemand(
  "/sealing/common-passwords.json",
  (file) => new Set(JSON.parse(new TextDecoder().decode(file))),
);

export class Passphrase {
  static saltBytes = 7;
  #characters;

  constructor(typed) {
    typed ??= "";
    if (typeof typed !== "string") throw refused("must be text.", "invalid_input");
    if ([...typed].length > LONGEST) {
      throw refused(`is over ${LONGEST.toLocaleString("en")} characters. Shorten it.`, "over_limit");
    }
    const characters = trimmed(tidy(typed));
    const spelling = characters.join("");
    if (!spelling.replace(WHITE_SPACE, "")) {
      throw refused("is empty. Sender and receiver need the same one.", "empty");
    }
    const isGenerated = GENERATED.test(spelling);
    this.#characters = isGenerated ? [...spelling.toLowerCase().replace(/[ -]+/g, "-")] : characters;
  }

  /** The keys that a message with this salt may have. New messages take the first. */
  async derive(salt) {
    const fullSalt = concat(utf8.encode("stego 2 salt"), salt);
    return [{ secret: await argon2id(utf8.encode(this.#characters), fullSalt, 32), isMine: null }];
  }

  /** Whoever has the cover can guess at leisure, and tries these first. */
  async checkStrength() {
    if (this.#characters.length < SHORTEST) throw weak(`has fewer than ${SHORTEST} characters`);
    // Fetched for every kind of passphrase, so that the request tells the server nothing about it.
    const isCommon = (await commonPasswords()).has(this.#characters.join("").toLowerCase());
    if (isCommon || new Set(this.#characters).size === 1) throw weak("is one of the commonest passwords");
  }
}

function trimmed(characters) {
  const isKept = (character) => !OUTER_SPACE.includes(character);
  return characters.slice(characters.findIndex(isKept), characters.findLastIndex(isKept) + 1);
}

function weak(problem) {
  const advice = "so it would soon be guessed. Use a few unrelated words.";
  return refused(`${problem}, ${advice}`, "weak_passphrase");
}

function refused(problem, code) {
  return new SealingError(`The passphrase ${problem}`, { code, field: "passphrase" });
}
