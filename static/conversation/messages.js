// Shows a thread: each secret beside its cover.

import { sendingControls } from "./sending.js";

const list = document.getElementById("thread");
// An element lasts as long as its message, so that a rewrite or a selection in it survives new arrivals.
const elements = new WeakMap();

export function showThread({ name, thread }, onRewritten) {
  const items = thread.map((message) => {
    if (!elements.has(message)) elements.set(message, build(message, onRewritten));
    const item = elements.get(message);
    item.querySelector(".writer").textContent = message.isMine ? "You" : name;
    return item;
  });
  const isSame = items.length === list.children.length && items.every((item, at) => item === list.children[at]);
  if (!isSame) list.replaceChildren(...items);
  document.getElementById("no-messages").hidden = items.length > 0;
}

// Brings a message into view, and folds the covers that were offered before it.
export function goTo(message) {
  const item = elements.get(message);
  for (const controls of list.querySelectorAll(".sending-parts")) controls.open = item.contains(controls);
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "start" });
}

function build(message, onRewritten) {
  const item = document.getElementById("message").content.firstElementChild.cloneNode(true);
  const [, secret, cover] = item.children;
  item.classList.toggle("mine", message.isMine);
  secret.append(...(typeof message.secret === "string" ? [message.secret] : fileOffer(message.secret)));
  if (message.hidden) cover.replaceWith(sendingControls(message, onRewritten));
  else cover.textContent = message.cover;
  return item;
}

function fileOffer({ name, bytes }) {
  const fileName = name || "secret.bin";
  const button = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: "Save" });
  button.addEventListener("click", () => {
    // Of no type that a browser would open, since the sender chose what is in it.
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  });
  const label = Object.assign(document.createElement("bdi"), { textContent: fileName });
  return [label, ` (${bytes.length.toLocaleString("en")} bytes)`, button];
}
