// Raw deflate, by the browser. Its bytes may differ from zlib's, and each reads the other's.

import { concat } from "../bytes.js";

// A browser inflates all of a piece at once, to about a thousand times its size at most.
const PIECE_BYTES = 64;

export async function deflate(data) {
  const stream = new Blob([data]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Null if the body is no whole stream, or holds more than `limit` bytes. */
export async function inflate(body, limit) {
  const reader = inPieces(body).pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  let data = new Uint8Array();
  try {
    while (data.length <= limit) {
      const { done, value } = await reader.read();
      if (done) return data;
      data = concat(data, value);
    }
    await reader.cancel();
    return null;
  } catch {
    return null;
  }
}

function inPieces(bytes) {
  return new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        controller.enqueue(bytes.slice(at, at + PIECE_BYTES));
      }
      controller.close();
    },
  });
}
