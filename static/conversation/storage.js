// What the page keeps between visits: a few choices, and the conversations that it was asked to keep.
// Those are kept sealed, as payloads, under their contact's card.

const CHOICE = "conversation.choice.";
const KEPT = "conversation.kept.";

// A choice is only a convenience, so the page goes on without one that cannot be read or saved.
export function recall(name) {
  try {
    return localStorage.getItem(CHOICE + name);
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(CHOICE + name, value);
  } catch {}
}

// `[{ id, cover }]`, or null if the conversation is not kept.
export function kept(card) {
  try {
    return JSON.parse(localStorage.getItem(KEPT + card));
  } catch {
    return null;
  }
}

export function keep(card, messages) {
  try {
    localStorage.setItem(KEPT + card, JSON.stringify(messages.map(({ id, cover }) => ({ id, cover }))));
  } catch (error) {
    const problem = error.name === "QuotaExceededError" ? "is full" : "is barred for this site";
    throw new Error(`This browser’s storage ${problem}, so the newest messages are not kept. They stay until you leave.`);
  }
}

export function forget(card) {
  if (kept(card)) localStorage.removeItem(KEPT + card);
}

export function keptCards() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(KEPT) ? [key.slice(KEPT.length)] : []));
  } catch {
    return [];
  }
}
