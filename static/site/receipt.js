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

export function drop() {
  receipt?.remove();
  receipt = null;
}

export function placeIn(panel) {
  if (receipt) panel.querySelector("#receipt-place")?.replaceWith(receipt);
}

export function atRisk() {
  return receipt !== null && !receipt.querySelector(".warning").hidden;
}

addEventListener("beforeunload", (event) => {
  if (atRisk()) event.preventDefault();
});
