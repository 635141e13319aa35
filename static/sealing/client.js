// Sealing and opening, for the pages. The work is done in a Web Worker.
//
// A key is {passphrase} or {contact: NAME}. A secret is a string or {name, bytes}, whose name is null
// for bytes that have none. Failures are Errors with a `code`, a `field` and a sentence for people.

import { call, notify } from "./connection.js";

const forgottenJudges = new FinalizationRegistry((id) => notify("endJudge", id));
let judges = 0;

/** Whether sealing can work here: the context is secure, and the scripts have loaded. */
export function available() {
  return call("ready").catch(() => false);
}

/** The payload, as a Uint8Array. A weak passphrase is refused. */
export function seal(secret, key) {
  return call("seal", secret, key);
}

/** The payload's length. Only the kind of key matters, so the passphrase may still be empty. */
export function sealedSize(secret, key) {
  return call("sealedSize", secret, key);
}

/** Tries payloads under all these keys, deriving each key once for a salt. */
export async function judge(keys) {
  const own = { id: ++judges, keys };
  await call("startJudge", own);
  forgottenJudges.register(own, own.id);
  return {
    /** {size, opened}, as `stego.sealed.judge` gives. */
    verdict: (payload) => call("verdict", own, payload),
    /** `key` is the one of `keys` that opened it. `isMine` is null under a passphrase. */
    async open(payload) {
      const { secret, keyIndex, isMine } = await call("open", own, payload);
      return { secret, key: keys[keyIndex], isMine };
    },
  };
}
