// A new cover's parts and serial, each with a button to copy it and one for the system's share sheet.

import { setUpRewriting } from "./rewriting.js";

let partsMade = 0;

export function sendingControls(message, onRewritten) {
  const controls = clone("sending");
  const showParts = () => controls.querySelector(".parts").replaceChildren(...partsOf(message.hidden));
  showParts();
  setUpRewriting(controls, message.hidden, (hidden) => {
    Object.assign(message, { hidden, cover: hidden.text });
    showParts();
    onRewritten();
  });
  return controls;
}

function partsOf({ parts, serial }) {
  const items = parts.map((text, at) => part(text, parts.length > 1 ? `Part ${at + 1} of ${parts.length}` : ""));
  if (serial) items.push(part(serial, "Serial number", "mono"));
  return items;
}

function part(text, caption, ...classes) {
  const item = clone("part");
  const [source, note, copy, share] = [".part", ".hint", ".copy", ".share"].map((name) => item.querySelector(name));
  source.textContent = text;
  source.classList.add(...classes);
  source.id = copy.dataset.copy = `part-${partsMade++}`;
  // With several parts, it is easy to lose one's place while switching between apps.
  const mark = (outcome) => (note.textContent = [caption, outcome].filter(Boolean).join(": "));
  mark("");
  source.addEventListener("copied", () => mark("copied"));

  share.hidden = !navigator.share;
  share.addEventListener("click", async () => {
    try {
      await navigator.share({ text }); // No title or address, which some apps would add to the message.
      mark("shared");
    } catch (error) {
      if (error.name !== "AbortError") mark("could not share, so copy it");
    }
  });
  return item;
}

function clone(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}
