// The passphrase's buttons, and the file that stands in for the text box.

import { clearErrors, showErrors } from "./errors.js";

const CONSONANTS = "bdfghjklmnprstvz";
const VOWELS = "aiou";

// Five sayable words of sixteen random bits each.
function newPassphrase() {
  const word = () => {
    const draws = crypto.getRandomValues(new Uint8Array(5));
    return Array.from(draws, (draw, place) => (place % 2 ? VOWELS[draw % 4] : CONSONANTS[draw % 16])).join("");
  };
  return Array.from({ length: 5 }, word).join("-");
}

export function setUpPassphrase(form) {
  const input = form.elements.passphrase;
  const toggle = form.querySelector("#show-passphrase");
  function show(shown) {
    input.type = shown ? "text" : "password";
    toggle.setAttribute("aria-pressed", shown);
  }
  toggle.addEventListener("click", () => show(input.type === "password"));
  form.querySelector("#generate-passphrase")?.addEventListener("click", () => {
    input.value = newPassphrase();
    input.dispatchEvent(new Event("input", { bubbles: true }));
    show(true);
    input.focus();
    input.select();
  });
}

export function setUpFile(form) {
  const input = form.elements.file;
  const remove = form.querySelector("#remove-file");
  input.addEventListener("change", () => {
    clearErrors(form);
    if (input.files[0]?.size > Number(input.dataset.maxBytes)) {
      input.value = "";
      showErrors(form, { file: input.dataset.tooLarge });
    }
    form.querySelector("textarea").disabled = input.files.length > 0;
    remove.hidden = input.files.length === 0;
  });
  remove.addEventListener("click", () => {
    input.value = "";
    input.dispatchEvent(new Event("change", { bubbles: true }));
    input.focus();
  });
}
