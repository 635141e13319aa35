// secret <-> payload, as in stego/sealing.py. A key here is a Passphrase or a Contact.

import { random, toHex } from "./bytes.js";
import { SealingError } from "./errors.js";
import { pack, unpack } from "./format/compression.js";
import * as envelope from "./format/envelope.js";
import { LONGEST_SECRET, isFileName } from "./format/packing.js";
import * as utf8 from "./utf8.js";

export async function seal(secret, key, salt = random(key.constructor.saltBytes)) {
  const [packed] = await Promise.all([pack(checked(secret)), key.checkStrength()]);
  const [master] = await key.derive(salt);
  return envelope.seal(await envelope.subkeys(master.secret), salt, packed);
}

export async function sealedSize(secret, saltBytes) {
  return envelope.sealedSize(saltBytes, await pack(checked(secret)));
}

/** Tries payloads under several keys. Each new salt costs a derivation for each key. */
export class Opener {
  #keys;

  constructor(keys) {
    this.#keys = keys.map((key) => ({ key, bySalt: new Map() }));
  }

  /** The payload's whole size if these bytes begin one under some key, or else 0; and its message. */
  async tryPayload(payload) {
    let largest = 0;
    if (payload.length < envelope.HEAD_BYTES) return { size: 0 };
    for (const [keyIndex, { key, bySalt }] of this.#keys.entries()) {
      const salt = payload.subarray(0, key.constructor.saltBytes);
      if (!bySalt.has(toHex(salt))) bySalt.set(toHex(salt), await derive(key, salt));
      for (const { subkeys, isMine } of bySalt.get(toHex(salt))) {
        const { size, content } = await envelope.unseal(subkeys, salt.length, payload);
        if (content) return { size, message: { secret: await unpack(content), keyIndex, isMine } };
        // If several keys pass the check byte, the one that needs more bytes must get its turn too.
        largest = Math.max(largest, size);
      }
    }
    return { size: largest };
  }
}

async function derive(key, salt) {
  const expand = async ({ secret, isMine }) => ({ subkeys: await envelope.subkeys(secret), isMine });
  return Promise.all((await key.derive(salt)).map(expand));
}

function checked(secret) {
  const isText = typeof secret === "string";
  if (!isText && !(secret?.bytes instanceof Uint8Array)) throw refused("The secret must be text or bytes.");
  const name = isText ? null : (secret.name ?? null);
  if (name !== null && !(typeof name === "string" && isFileName(name))) {
    throw refused("A file's name has 255 bytes at most, and no slash or control character.");
  }
  const size = isText ? utf8.encode(secret.slice(0, LONGEST_SECRET + 1)).length : secret.bytes.length;
  if (!size) throw refused("The secret is empty. Give a message or a file to hide.", "empty");
  if (size > LONGEST_SECRET) {
    throw refused(`The secret is over ${LONGEST_SECRET / 1024} KiB. Shorten or split it.`, "over_limit");
  }
  return isText ? secret : { name, bytes: secret.bytes };
}

function refused(message, code) {
  return new SealingError(message, { code, field: "secret" });
}
