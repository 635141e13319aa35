// The messages exchanged with one contact, oldest first.
//
// A message is `{ id, secret, isMine, cover }`, where `id` is its payload in Base64. One that this page wrote also has
// `hidden`, the result of its hide.

// Adds the messages that are new. Covers carry no time, so each goes before the next known one that
// follows it in `incoming`, or else at the end.
export function merge(thread, incoming) {
  let waiting = [];
  for (const message of incoming) {
    const place = thread.findIndex(({ id }) => id === message.id);
    if (place < 0) {
      waiting.push(message);
    } else {
      thread.splice(place, 0, ...waiting);
      waiting = [];
    }
  }
  thread.push(...waiting);
}

// A mail quotes older messages below the new one, and the oldest last.
export function oldestFirst(found) {
  return [...found.filter(({ quoted }) => quoted).reverse(), ...found.filter(({ quoted }) => !quoted)];
}
