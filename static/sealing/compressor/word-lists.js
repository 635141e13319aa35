// One language's commonest words and its letter tables, as in stego/formats/v2/word_lists.py.
// A word is a string whose code units are its small letters' places in `letters`.

export const BOUNDARY = 0;
const LONGEST_CONTEXT = 5;
const UNIT = 1 << 16;
const BACKOFF = 4;
const UNLISTED = 250;
const SEPARATOR = String.fromCharCode(BOUNDARY);

export class WordList {
  #levels;
  #levelWeights;
  #joined = null;

  constructor({ settings, tensors }, language) {
    [this.letters, this.capitals] = settings.alphabets[language];
    this.shapeCounts = tensors[`${language}.shapes`];
    this.#levelWeights = tensors.weights;
    const words = frontDecoded(tensors[`${language}.shared`], tensors[`${language}.endings`]);
    const levels = tensors[`${language}.levels`];
    this.#levels = new Map(words.map((word, at) => [word, levels[at]]));
    const small = this.letters.slice(1);
    const capital = [...this.capitals].filter((letter) => !this.letters.includes(letter)).join("");
    this.pattern = `[${capital}]?[${small}]+|[${capital}]+`;
  }

  encode(written) {
    const symbol = (letter) => Math.max(this.letters.indexOf(letter), this.capitals.indexOf(letter));
    return String.fromCharCode(...Array.from(written, symbol));
  }

  /** From 1 for the rarest listed word upwards, or 0 if it is not listed. */
  level(word) {
    return this.#levels.get(word) ?? 0;
  }

  /** For the symbol that follows these first letters of a word. */
  table(start) {
    const { text, weights, following } = (this.#joined ??= this.#join());
    const size = this.letters.length;
    const context = SEPARATOR + start;
    let places = following[context.charCodeAt(start.length)];
    let spelling = new Array(size).fill(Math.floor(UNIT / size));
    for (let length = 1; length <= context.length; length++) {
      const symbol = context.charCodeAt(context.length - length);
      places = places.filter((place) => text[place - length] === symbol);
      if (!places.length) return spelling;
      if (length > LONGEST_CONTEXT) continue;
      const counts = new Array(size).fill(0);
      for (const place of places) counts[text[place]]++;
      const backoff = BACKOFF * counts.filter(Boolean).length;
      const whole = places.length + backoff;
      spelling = spelling.map((old, at) => Math.floor((UNIT * counts[at] + backoff * old) / whole) + 1);
    }
    // The places that are left are in the words that begin with `start`.
    const table = spelling.map((share) => Math.floor((UNLISTED * places.length * share) / UNIT) + 1);
    for (const place of places) table[text[place]] += weights[place];
    if (!start) table[BOUNDARY] = 0; // no word is empty
    return table;
  }

  /** All the words between boundaries, each place's weight, and for each symbol the places after it. */
  #join() {
    const [text, weights] = [[BOUNDARY], [0]];
    const following = Array.from(this.letters, () => []);
    for (const [word, level] of this.#levels) {
      for (const letter of word + SEPARATOR) {
        following[text.at(-1)].push(text.length);
        text.push(letter.charCodeAt(0));
        weights.push(this.#levelWeights[level]);
      }
    }
    return { text, weights, following };
  }
}

/** Each word is stored as the number of letters that it shares with the one before, and the rest. */
function frontDecoded(shared, endings) {
  let word = "";
  // Every symbol is below 128, so UTF-8 keeps its number.
  const rests = new TextDecoder().decode(endings).split(SEPARATOR);
  return rests.map((rest, at) => (word = word.slice(0, shared[at]) + rest));
}
