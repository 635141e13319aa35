// The large files that sealing needs. stegoweb/contacts/downloads.py serves them.

import { SealingError } from "./errors.js";

/** A function that gives `parse` of the file, which it fetches once. After a failure it tries again. */
export function onDemand(address, parse, options = {}) {
  let pending = null;
  async function load() {
    const response = await fetch(address, options);
    if (!response.ok) throw new Error(response.statusText);
    return parse(await response.arrayBuffer());
  }
  function fail() {
    pending = null;
    const message = "A file that sealing needs did not load. Check your connection, and try again.";
    throw new SealingError(message, { code: "offline" });
  }
  return () => (pending ??= load().catch(fail));
}
