// Compression by word lists, as in stego/formats/v2/word_compressor.py. A text is its language and
// then a row of pieces: words, marks, other characters, and the end. None of it can change.

import { onDemand } from "../downloads.js";
import { Decoder, Encoder } from "./coder.js";
import { readModel } from "./safetensors.js";
import { BOUNDARY, WordList } from "./word-lists.js";

const ADDRESS = "/sealing/word-lists-8bd71388.safetensors";
const INTEGRITY = "sha256-kkAVHzPXNPgytbRZZNOQzEPKF1cFbiCB+vAZNEfoxCM=";

const [END, WORD, ESCAPE, FIRST_MARK] = [0, 1, 2, 3]; // the kinds of piece
const [SMALL, CAPITALISED, CAPITALS] = [0, 1, 2]; // shapes
const [SENTENCE, COMMON, RARE, SHOUTING] = [0, 1, 2, 3]; // what predicts a shape
const SHAPES = [SMALL, CAPITALISED, CAPITALS];
const COMMON_LEVEL = 16;
const SENTENCE_ENDS = ".!?\n";
const LEARNING_STEP = 64;
const LANGUAGES_TRIED = 2;
const GROUP_SHIFTS = [14, 7, 0];

export const load = onDemand(ADDRESS, readModel, { integrity: INTEGRITY });
let unpacked = null; // only once a text needs them

async function loadLists() {
  const file = await load();
  unpacked ??= file.settings.languages.map((language) => new WordList(file, language));
  return { file, lists: unpacked, languages: unpacked.map(() => 1) };
}

/** Null for a text that holds no listed word. */
export async function compress(text) {
  const { file, lists, languages } = await loadLists();
  const scores = lists.map((words) => familiarity(words, text));
  const ranked = [...scores.keys()].sort((first, second) => scores[second] - scores[first]);
  let best = null;
  for (const language of ranked.slice(0, LANGUAGES_TRIED).filter((each) => scores[each])) {
    const encoder = new Encoder();
    encoder.code(languages, language);
    encode(new Tables(file, lists[language], encoder), lists[language], file.settings.marks, text);
    const body = encoder.finish();
    if (!best || body.length < best.length) best = body;
  }
  return best;
}

/** Null unless the body is a text that ends within `limit` characters. */
export async function decompress(body, limit) {
  const { file, lists, languages } = await loadLists();
  const decoder = new Decoder(body);
  const words = lists[decoder.code(languages)];
  const tables = new Tables(file, words, decoder);
  const characters = [];
  while (characters.length <= limit) {
    const piece = tables.piece();
    if (piece === END) return characters.join("");
    if (piece === WORD) {
      let word = "";
      while (word.length <= limit) {
        const symbol = tables.letter(word);
        if (symbol === BOUNDARY) break;
        word += String.fromCharCode(symbol);
      }
      characters.push(...written(words, word, tables.shape(word)));
      continue;
    }
    const point = piece === ESCAPE ? tables.escaped() : file.settings.marks.charCodeAt(piece - FIRST_MARK);
    if ((point >= 0xd800 && point <= 0xdfff) || point > 0x10ffff) return null;
    characters.push(String.fromCodePoint(point));
    tables.afterCharacter(characters.at(-1));
  }
  return null;
}

function encode(tables, words, marks, text) {
  for (const [character, spelt] of text.matchAll(new RegExp(`(${words.pattern})|.`, "gsu"))) {
    if (spelt) {
      const word = words.encode(spelt);
      tables.piece(WORD);
      for (let at = 0; at < word.length; at++) tables.letter(word.slice(0, at), word.charCodeAt(at));
      tables.letter(word, BOUNDARY);
      tables.shape(word, SHAPES.find((shape) => written(words, word, shape) === spelt));
      continue;
    }
    const mark = marks.indexOf(character);
    tables.piece(mark < 0 ? ESCAPE : FIRST_MARK + mark);
    if (mark < 0) tables.escaped(character.codePointAt(0));
    tables.afterCharacter(character);
  }
  tables.piece(END);
}

/** What has been learnt from the text so far. Each method encodes what it is given, or decodes. */
class Tables {
  #words;
  #coder;
  #pieces;
  #shapes;
  #escapes;
  #lastPiece = END;
  #lastShape = SMALL;
  #startsSentence = true;

  constructor({ settings, tensors }, words, coder) {
    this.#words = words;
    this.#coder = coder;
    this.#pieces = rows(tensors.pieces, FIRST_MARK + settings.marks.length);
    this.#shapes = rows(words.shapeCounts, SHAPES.length);
    this.#escapes = rows(tensors.escapes, 128);
  }

  piece(wanted) {
    return (this.#lastPiece = this.#learn(this.#pieces[this.#lastPiece], wanted));
  }

  letter(start, wanted) {
    return this.#coder.code(this.#words.table(start), wanted);
  }

  shape(word, wanted) {
    let context = this.#words.level(word) >= COMMON_LEVEL ? COMMON : RARE;
    if (this.#startsSentence) context = SENTENCE;
    if (this.#lastShape === CAPITALS) context = SHOUTING;
    this.#startsSentence = false;
    return (this.#lastShape = this.#learn(this.#shapes[context], wanted));
  }

  escaped(wanted) {
    let point = 0;
    for (const [group, shift] of GROUP_SHIFTS.entries()) {
      point |= this.#learn(this.#escapes[group], (wanted >> shift) & 127) << shift;
    }
    return point;
  }

  afterCharacter(character) {
    this.#startsSentence ||= SENTENCE_ENDS.includes(character);
  }

  #learn(counts, wanted) {
    const symbol = this.#coder.code(counts, wanted);
    counts[symbol] += LEARNING_STEP;
    return symbol;
  }
}

/** A copy of a matrix, as its rows. */
function rows(flat, width) {
  return Array.from({ length: flat.length / width }, (_, row) => flat.slice(row * width, (row + 1) * width));
}

/** About how many of the text's characters are in listed words. */
function familiarity(words, text) {
  const found = text.match(new RegExp(words.pattern, "gu")) ?? [];
  const listed = found.filter((spelt) => words.level(words.encode(spelt)));
  return listed.reduce((total, spelt) => total + spelt.length + 1, 0);
}

function written(words, word, shape) {
  const capitals = [0, 1, word.length][shape];
  const letter = (symbol, at) => (at < capitals ? words.capitals : words.letters)[symbol.charCodeAt(0)];
  return Array.from(word, letter).join("");
}
