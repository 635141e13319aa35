// "stego-backup-" + base64url(salt | nonce | AES-256-GCM(JSON) | checksum), without padding.
// This follows stego/formats/v2/backup.py. The contents are {identity, cards}: the private key, and
// a Map from each contact's name to their card.

import { concat, equal, fromBase64, fromHex, random, toBase64, toHex } from "../bytes.js";
import { SealingError } from "../errors.js";
import { aesGcmDecrypt, aesGcmEncrypt, sha256 } from "../primitives.js";
import * as utf8 from "../utf8.js";
import { WHITE_SPACE } from "./text.js";

const PREFIX = "stego-backup-";
const SALT_BYTES = 16;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const CHECKSUM_BYTES = 4; // not a defence: it tells a damaged backup from a wrong passphrase
const LONGEST = 1_000_000; // characters

export async function seal({ identity, cards }, passphrase) {
  const json = JSON.stringify({ identity: toHex(identity), contacts: Object.fromEntries(cards) });
  const salt = random(SALT_BYTES);
  const nonce = random(NONCE_BYTES);
  const [{ secret }] = await passphrase.derive(salt);
  const data = concat(salt, nonce, await aesGcmEncrypt(secret, nonce, utf8.encode(json)));
  return PREFIX + toBase64Url(concat(data, await checksum(data)));
}

export async function unseal(text, passphrase) {
  const data = await checked(text);
  const [{ secret }] = await passphrase.derive(data.subarray(0, SALT_BYTES));
  const nonce = data.subarray(SALT_BYTES, SALT_BYTES + NONCE_BYTES);
  const json = await aesGcmDecrypt(secret, nonce, data.subarray(SALT_BYTES + NONCE_BYTES));
  if (json === null) {
    const message =
      "This passphrase does not open the backup. The backup itself is whole, so try another.";
    throw new SealingError(message, { code: "wrong_passphrase", field: "passphrase" });
  }
  return fromJson(json);
}

export function damaged() {
  const message = "This backup is damaged or cut short. Copy it again, whole, or use another.";
  return new SealingError(message, { code: "damaged_backup", field: "backup" });
}

/** A whole backup's bytes, without the checksum. */
async function checked(text) {
  const isText = typeof text === "string" && text.length <= LONGEST;
  const signs = isText ? text.replace(WHITE_SPACE, "") : "";
  if (!signs.startsWith(PREFIX)) {
    const message = `This is not a backup. One begins with '${PREFIX}'.`;
    throw new SealingError(message, { code: "not_a_backup", field: "backup" });
  }
  const whole = fromBase64Url(signs.slice(PREFIX.length));
  const data = whole.subarray(0, -CHECKSUM_BYTES);
  if (data.length < SALT_BYTES + NONCE_BYTES + TAG_BYTES) throw damaged();
  if (!equal(whole.subarray(-CHECKSUM_BYTES), await checksum(data))) throw damaged();
  return data;
}

function fromJson(json) {
  let values;
  try {
    values = JSON.parse(utf8.decode(json));
  } catch {
    throw damaged();
  }
  const { identity, contacts } = values ?? {};
  const isKey = typeof identity === "string" && /^[0-9a-f]{64}$/i.test(identity);
  const isObject = contacts instanceof Object && !Array.isArray(contacts);
  if (!isKey || !isObject) throw damaged();
  return { identity: fromHex(identity), cards: new Map(Object.entries(contacts)) };
}

async function checksum(data) {
  return (await sha256(data)).subarray(0, CHECKSUM_BYTES);
}

function toBase64Url(bytes) {
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(signs) {
  if (!/^[\w-]+$/.test(signs) || signs.length % 4 === 1) throw damaged();
  return fromBase64(signs.replaceAll("-", "+").replaceAll("_", "/"));
}
