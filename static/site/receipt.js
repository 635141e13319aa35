// The passphrase beside a hide's progress and result. The server forgets it, so this page may hold the only copy.

import { setUpShowButton } from "./fields.js";

let receipt = null;

// A passphrase that was typed stays masked, as it was in the form, and its owner needs no warning.
export function hold(passphrase, { generated }) {
  receipt = document.getElementById("receipt").content.firstElementChild.cloneNode(true);
  const input = receipt.querySelector("input");
  const warning = receipt.querySelector(".warning");
  const show = setUpShowButton(input, receipt.querySelector("[aria-pressed]"));
  input.value = passphrase;
  show(generated);
  warning.hidden = !generated;
  for (const type of ["copy", "copied"]) {
    input.addEventListener(type, () => (warning.hidden = true));
  }
  // Without a clipboard the button selects the text, and a masked text cannot be copied.
  input.addEventListener("copyfailed", () => show(true));
}

// A contact's key is safe in the browser's book, so there is only a name to show.
export function holdContact(name) {
  receipt = Object.assign(document.createElement("p"), { className: "hint" });
  receipt.append("Only you and ", Object.assign(document.createElement("bdi"), { textContent: name }), " can open it.");
}

export function drop() {
  receipt?.remove();
  receipt = null;
}

export function placeIn(panel) {
  if (receipt) panel.querySelector("#receipt-place")?.replaceWith(receipt);
}

export function atRisk() {
  return Boolean(receipt?.querySelector(".warning:not([hidden])"));
}

addEventListener("beforeunload", (event) => {
  if (atRisk()) event.preventDefault();
});
