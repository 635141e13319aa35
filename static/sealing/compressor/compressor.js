// Compression by the character LSTM, as in stego/methods/clls/compressor.py. Each character is a
// symbol and a flag for its second form (a capital, or a curly mark), or an escape and its code
// point. One loop serves both directions. None of it can change.

import { onDemand } from "../downloads.js";
import { Decoder, Encoder, sum } from "./coder.js";
import { Lstm } from "./lstm.js";
import { readModel } from "./safetensors.js";

const ADDRESS = "/sealing/compressor-77367cf9.safetensors";
const INTEGRITY = "sha256-C+6TsbqAlfN+vlQ4n/pJxqSqPrrefqzDtf24ly5vRno=";

// The symbols that begin the alphabet.
const [BREAK, SPACE, QUOTE, FULL_STOP, FIRST_PAUSE, FIRST_LETTER] = [0, 1, 2, 3, 6, 9];
// Where a flag stands, and its first counts of [no, yes].
const [SENTENCE, WORD, WORD_I, INSIDE, AFTER_CAPITAL, SHOUTING] = [0, 1, 2, 3, 4, 5];
const [MARK, END, ESCAPE, ESCAPE_AGAIN] = [6, 7, 8, 9];
const FLAG_COUNTS = [
  [8, 24], [120, 8], [48, 16], [2000, 2], [120, 4], [8, 24], [12, 4], [8, 24], [1000, 8], [24, 16],
];
const LEARNING_STEP = 16;
const WIDE = 128; // in the first of the escape tables: three groups of seven bits follow
const LINE_FEED = 10;

export const load = onDemand(ADDRESS, toModel, { integrity: INTEGRITY });

export async function compress(text) {
  const encoder = new Encoder();
  codeText(await load(), encoder, codePoints(text));
  return encoder.finish();
}

/** Null unless the body is a text that ends within `limit` characters. */
export async function decompress(body, limit) {
  const points = codeText(await load(), new Decoder(body), new Array(limit).fill(0));
  const isCharacter = (point) => point < 0xd800 || (point > 0xdfff && point <= 0x10ffff);
  return points?.every(isCharacter) ? String.fromCodePoint(...points) : null;
}

function toModel(file) {
  const model = readModel(file);
  const forms = [model.settings.alphabet, model.settings.second_forms].map(codePoints);
  return { lstm: new Lstm(model), forms };
}

function codePoints(text) {
  return Array.from(text, (character) => character.codePointAt(0));
}

/** Encodes `given`, or ignores all but its length and decodes. Null if the text does not end in time. */
function codeText({ lstm, forms }, coder, given) {
  const flags = structuredClone(FLAG_COUNTS);
  const escapes = escapeTables();
  const symbols = forms[0].length;
  const points = [];
  // Messages read more like speech than like narration, so the text starts inside a quotation.
  let state = lstm.advance(lstm.advance(lstm.blankState(), BREAK), QUOTE + symbols);
  let last = QUOTE;
  let quoted = true;
  let place = SENTENCE;
  let escaped = false;

  for (let at = 0; at <= given.length; at++) {
    const ends = at === given.length;
    const point = ends ? LINE_FEED : given[at];
    const wanted = find(forms, point);
    const escapedBefore = escaped;
    escaped = learnFlag(coder, flags[escaped ? ESCAPE_AGAIN : ESCAPE], wanted.symbol < 0);
    if (escaped) {
      points.push(codeEscaped(coder, escapes, point));
      continue;
    }
    const table = symbolTable(lstm.frequencies(state), escapedBefore, quoted);
    const symbol = coder.code(table, wanted.symbol);
    if (symbol === BREAK && learnFlag(coder, flags[END], ends)) return points;

    const [plain, fancy] = [forms[0][symbol], forms[1][symbol]];
    const isLetter = plain > 64;
    const isWordI = place === WORD && plain === "i".codePointAt(0);
    const context = !isLetter ? MARK : isWordI ? WORD_I : place;
    const isSecond = fancy !== plain && learnFlag(coder, flags[context], wanted.isSecond);
    points.push(isSecond ? fancy : plain);
    place = nextPlace(place, symbol, isLetter, isSecond);
    if (symbol > SPACE || symbol !== last) {
      last = symbol;
      if (symbol === QUOTE) quoted = !quoted;
      state = lstm.advance(state, quoted ? symbol + symbols : symbol);
    }
  }
  return null;
}

/** The LSTM's table, changed so that any symbol may follow any other. */
function symbolTable(frequencies, escapedBefore, quoted) {
  const whole = sum(frequencies);
  const table = frequencies.map((frequency) => frequency + (whole >> 14));
  if (escapedBefore) {
    // The LSTM did not see that character, so it expects no end of a word.
    for (let symbol = 0; symbol < FIRST_LETTER; symbol++) table[symbol] += whole >> 4;
    table[SPACE] += whole;
  }
  // The text may stop anywhere, and likely where speech does.
  table[BREAK] += (whole >> 7) + (quoted ? table[QUOTE] : 0);
  return table;
}

function learn(coder, counts, wanted) {
  const symbol = coder.code(counts, wanted);
  counts[symbol] += LEARNING_STEP;
  return symbol;
}

function learnFlag(coder, counts, isSet) {
  return learn(coder, counts, Number(isSet)) === 1;
}

function escapeTables() {
  // Printable ASCII is likelier than control characters, and digits most of all.
  const narrow = new Array(WIDE + 1).fill(1).fill(2, 32, 127).fill(24, 48, 58).fill(48, WIDE);
  const groups = [0, 1, 2].map(() => new Array(WIDE).fill(1));
  groups[0][0] = 128;
  return { narrow, groups };
}

function codeEscaped(coder, { narrow, groups }, point) {
  const first = learn(coder, narrow, Math.min(point, WIDE));
  if (first < WIDE) return first;
  let wide = 0;
  for (const [group, counts] of groups.entries()) {
    wide = (wide << 7) | learn(coder, counts, (point >> (14 - 7 * group)) & 127);
  }
  return wide;
}

function find(forms, point) {
  const plain = forms[0].indexOf(point);
  if (plain >= 0) return { symbol: plain, isSecond: false };
  return { symbol: forms[1].indexOf(point), isSecond: true };
}

function nextPlace(place, symbol, isLetter, isCapital) {
  if (isLetter && !isCapital) return INSIDE;
  if (isLetter) return place === AFTER_CAPITAL || place === SHOUTING ? SHOUTING : AFTER_CAPITAL;
  if (symbol === QUOTE) return place === WORD ? SENTENCE : place;
  if (symbol === BREAK || (symbol >= FULL_STOP && symbol < FIRST_PAUSE)) return SENTENCE;
  return symbol === SPACE && place !== SENTENCE && place !== SHOUTING ? WORD : place;
}
