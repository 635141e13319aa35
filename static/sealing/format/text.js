// Undoes what keyboards and chat apps do to characters: `tidy` of stego/formats/v2/text.py.

import { ASSIGNED } from "./unicode-3.2.js";

// What Python takes for white space. JavaScript's \s differs in a few characters.
export const WHITE_SPACE = /[\p{White_Space}\x1c-\x1f]+/gu;

// Soft hyphens, joiners, direction marks, variation selectors, byte order marks and tag characters.
const INVISIBLE =
  /[\0\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\u{e0000}-\u{e01ef}]/u;

/**
 * Plain characters for typographic ones, and none that cannot be seen. They come as an array,
 * because in a string two lone surrogates that end up side by side would become one character.
 */
export function tidy(text) {
  const characters = [];
  let run = "";
  for (const character of text) {
    if (INVISIBLE.test(character)) continue;
    if (isNormalised(character.codePointAt(0))) {
      run += character;
    } else {
      characters.push(...normalised(run), character);
      run = "";
    }
  }
  return [...characters, ...normalised(run)];
}

/** Only the characters of Unicode 3.2 are, so that no later browser can change a key. */
function isNormalised(point) {
  const isSurrogate = point >= 0xd800 && point <= 0xdfff;
  return !isSurrogate && ASSIGNED.some(([first, last]) => first <= point && point <= last);
}

function normalised(text) {
  return plain(plain(text).normalize("NFKC"));
}

function plain(text) {
  return text
    .replace(/[\u2018\u2019\u201a\u201b\u2032\u02bc\u02b9\u00b4\u2039\u203a]/g, "'")
    .replace(/[\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb\u301d\u301e]/g, '"')
    .replace(/[\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2043\ufe58]/g, "-");
}
