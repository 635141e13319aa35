// Seals a secret in this browser, and has the server write its cover.

import { seal } from "../sealing/client.js";
import { write } from "./calls.js";

const ATTEMPTS = 4;

// Resolves to `{ payload, hidden }`, where `hidden` is what `write` gives.
// A few payloads leave a model no usable first sentence, and sealing again gives another.
export async function sealAndWrite(secret, key, options, control) {
  for (let attempt = 1; ; attempt++) {
    const payload = await seal(secret, key);
    try {
      return { payload, hidden: await write(payload, options, control) };
    } catch (error) {
      if (error.code !== "no_cover" || attempt === ATTEMPTS) throw error;
    }
  }
}
