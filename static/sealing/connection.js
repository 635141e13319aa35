// The page's end of the line to worker.js, which starts at the first call.

import { SealingError } from "./errors.js";

const waiting = new Map(); // by the call's id
let worker = null;
let calls = 0;

export function call(action, ...values) {
  return new Promise((resolve, reject) => {
    if (!isSecureContext) {
      const message = "A browser encrypts only on a site that is served over HTTPS, or from this device.";
      throw new SealingError(message, { code: "unavailable" });
    }
    const id = ++calls;
    worker ??= start();
    worker.postMessage({ id, action, values });
    waiting.set(id, { resolve, reject });
  });
}

/** Like `call`, but it neither starts a worker nor waits for an answer. */
export function notify(action, ...values) {
  worker?.postMessage({ action, values });
}

/** Ends the worker, and with it every key and secret that it holds. The next call starts another. */
export function stop(error) {
  worker?.terminate();
  worker = null;
  for (const { reject } of waiting.values()) reject(error);
  waiting.clear();
}

function start() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, result, error } }) => {
    if (error) waiting.get(id)?.reject(new SealingError(error.message, error));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  };
  started.onerror = () => {
    const message = "The scripts that encrypt did not load. Check your connection, and try again.";
    stop(new SealingError(message, { code: "unavailable" }));
  };
  return started;
}
