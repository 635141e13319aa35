// The Web Worker, which does all the work. connection.js sends it {id, action, values}.

import * as book from "./book/actions.js";
import { SealingError } from "./errors.js";
import { Contact } from "./keys/contact.js";
import { Passphrase } from "./keys/passphrase.js";
import { Opener, seal, sealedSize } from "./sealing.js";

const openers = new Map(); // by their judge's id

function isContact(key) {
  return typeof key?.contact === "string";
}

async function toKey(key) {
  return isContact(key) ? book.contact(key.contact) : new Passphrase(key?.passphrase);
}

/** The keys come with every call, because the worker may have been restarted since the last. */
async function opener({ id, keys }) {
  if (!openers.has(id)) openers.set(id, new Opener(await Promise.all(keys.map(toKey))));
  return openers.get(id);
}

const { contact: _, ...bookActions } = book;
const ACTIONS = {
  ...bookActions,
  ready: () => typeof WebAssembly === "object",
  seal: async (secret, key) => seal(secret, await toKey(key)),
  sealedSize: (secret, key) => sealedSize(secret, (isContact(key) ? Contact : Passphrase).saltBytes),
  async startJudge(judge) {
    await opener(judge);
  },
  endJudge: (id) => openers.delete(id),
  async verdict(judge, payload) {
    const { size, message } = await (await opener(judge)).tryPayload(payload);
    return { size, opened: Boolean(message) };
  },
  async open(judge, payload) {
    const { message } = await (await opener(judge)).tryPayload(payload);
    if (message) return message;
    const refusal = "This payload does not open with that key.";
    throw new SealingError(refusal, { code: "wrong_key", field: "passphrase" });
  },
};

/** An Error loses its own properties on the way to the page. */
function described(error) {
  if (error instanceof SealingError) {
    return { message: error.message, code: error.code, field: error.field };
  }
  console.error(error);
  const message = "This browser could not do the encryption. It may be too old, or short of memory.";
  return { message, code: "failed", field: null };
}

onmessage = async ({ data: { id, action, values } }) => {
  try {
    postMessage({ id, result: await ACTIONS[action](...values) });
  } catch (error) {
    postMessage({ id, error: described(error) });
  }
};
