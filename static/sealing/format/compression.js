// A secret <-> its shortest form, {kind, body}, as in stego/formats/v2/compression.py.
// A secret is a string or {name, bytes}. The name is null for bytes that have none.

import { concat } from "../bytes.js";
import { compress, decompress } from "../compressor/compressor.js";
import { noValidSecret } from "../errors.js";
import * as utf8 from "../utf8.js";
import { deflate, inflate } from "./deflate.js";
import { DEFLATED, IS_BYTES, LONGEST_SECRET, MODELLED, NAMED, RAW, isFileName } from "./packing.js";

const LONGEST_MODELLED = 2000; // bytes
const BYTES_KINDS = [MODELLED, DEFLATED, RAW].map((form) => form + IS_BYTES);

export async function pack(secret) {
  if (typeof secret === "string") return shortestForm(utf8.encode(secret));
  const { kind, body } = await shortestForm(secret.bytes);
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

async function shortestForm(data) {
  const text = data.length <= LONGEST_MODELLED ? utf8.decodeStrictly(data) : null;
  const forms = text === null ? [] : [{ kind: MODELLED, body: await compress(text) }];
  forms.push({ kind: RAW, body: data }, { kind: DEFLATED, body: await deflate(data) });
  return forms.reduce((best, form) => (form.body.length < best.body.length ? form : best));
}

async function expand(form, body) {
  if (form === RAW) return body;
  if (form === DEFLATED) return inflate(body, LONGEST_SECRET);
  const text = await decompress(body, LONGEST_MODELLED);
  return text === null ? null : utf8.encode(text);
}

async function namedFile(body) {
  const end = 1 + (body[0] ?? 0);
  const name = new TextDecoder("utf-8", { ignoreBOM: true }).decode(body.subarray(1, end));
  if (!isFileName(name) || !BYTES_KINDS.includes(body[end])) throw noValidSecret();
  const { bytes } = await unpack({ kind: body[end], body: body.slice(end + 1) });
  return { name, bytes };
}
