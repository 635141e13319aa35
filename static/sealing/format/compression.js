// A secret <-> its shortest form, {kind, body}, as in stego/formats/v2/compression.py.
// A secret is a string or {name, bytes}. The name is null for bytes that have none.

import { concat } from "../bytes.js";
import * as lstm from "../compressor/compressor.js";
import * as wordLists from "../compressor/word-compressor.js";
import { noValidSecret } from "../errors.js";
import * as utf8 from "../utf8.js";
import { deflate, inflate } from "./deflate.js";
import { DEFLATED, IS_BYTES, LISTED, LONGEST_SECRET, MODELLED, NAMED, RAW, isFileName } from "./packing.js";

const LONGEST_MODELLED = 2000; // bytes
const ENGLISH_BITS = 3; // for a character; where the LSTM needs no more, the word lists are not tried
const BYTES_KINDS = [MODELLED, DEFLATED, RAW].map((form) => form + IS_BYTES);

export async function pack(secret) {
  if (typeof secret === "string") return shortestForm(utf8.encode(secret), true);
  const { kind, body } = await shortestForm(secret.bytes, false);
  if (secret.name === null) return { kind: kind + IS_BYTES, body };
  const name = utf8.encode(secret.name);
  return { kind: NAMED, body: concat([name.length], name, [kind + IS_BYTES], body) };
}

/** The body is authentic, but its sender may be hostile, so what it may grow to is bounded. */
export async function unpack({ kind, body }) {
  if (kind === NAMED) return namedFile(body);
  const data = await expand(kind & ~IS_BYTES, body);
  if (!data?.length || data.length > LONGEST_SECRET) throw noValidSecret();
  const secret = kind & IS_BYTES ? { name: null, bytes: data } : utf8.decode(data);
  if (secret === null) throw noValidSecret();
  return secret;
}

/** Both are fetched whatever the text, so that the requests do not tell the server its language. */
function loadModels() {
  return Promise.all([lstm.load(), wordLists.load()]);
}

async function shortestForm(data, isText) {
  const text = data.length <= LONGEST_MODELLED ? utf8.decodeStrictly(data) : null;
  const forms = [{ kind: RAW, body: data }, { kind: DEFLATED, body: await deflate(data) }];
  if (text !== null) {
    await loadModels();
    const modelled = await lstm.compress(text);
    forms.unshift({ kind: MODELLED, body: modelled });
    const isEnglish = 8 * modelled.length <= ENGLISH_BITS * [...text].length;
    const listed = isText && !isEnglish ? await wordLists.compress(text) : null;
    // They must save a quarter, with their longer header.
    const shortest = Math.min(...forms.map((form) => form.body.length));
    if (listed && 4 * (listed.length + 1) <= 3 * shortest) forms.push({ kind: LISTED, body: listed });
  }
  return forms.reduce((best, form) => (form.body.length < best.body.length ? form : best));
}

async function expand(form, body) {
  if (form === RAW) return body;
  if (form === DEFLATED) return inflate(body, LONGEST_SECRET);
  await loadModels();
  const text = await (form === LISTED ? wordLists : lstm).decompress(body, LONGEST_MODELLED);
  return text === null ? null : utf8.encode(text);
}

async function namedFile(body) {
  const end = 1 + (body[0] ?? 0);
  const name = new TextDecoder("utf-8", { ignoreBOM: true }).decode(body.subarray(1, end));
  if (!isFileName(name) || !BYTES_KINDS.includes(body[end])) throw noValidSecret();
  const { bytes } = await unpack({ kind: body[end], body: body.slice(end + 1) });
  return { name, bytes };
}
