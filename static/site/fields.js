// The form's fields: the passphrase's buttons, the file that stands in for the text box, and reading and emptying them.

import { clearErrors, showErrors } from "./errors.js";

const CONSONANTS = "bdfghjklmnprstvz";
const VOWELS = "aiou";
const FILE_CHANGED = "The file was changed or moved after you chose it. Choose it again.";

let generatedWords = [];

// Five sayable words of sixteen random bits each.
function newPassphrase() {
  const word = () => {
    const draws = crypto.getRandomValues(new Uint8Array(5));
    return Array.from(draws, (draw, place) => (place % 2 ? VOWELS[draw % 4] : CONSONANTS[draw % 16])).join("");
  };
  return Array.from({ length: 5 }, word).join("-");
}

// Also true after a small edit, since nobody knows the result by heart either.
export function wasGenerated(passphrase) {
  return generatedWords.some((word) => passphrase.includes(word));
}

// Returns a function that shows or masks the input.
export function setUpShowButton(input, toggle) {
  function show(shown) {
    input.type = shown ? "text" : "password";
    toggle.setAttribute("aria-pressed", shown);
  }
  toggle.addEventListener("click", () => show(input.type === "password"));
  return show;
}

export function setUpPassphrase(form) {
  const input = form.elements.passphrase;
  const show = setUpShowButton(input, form.querySelector("#show-passphrase"));
  form.addEventListener("reset", () => show(false));
  form.querySelector("#generate-passphrase")?.addEventListener("click", () => {
    input.value = newPassphrase();
    generatedWords.push(...input.value.split("-"));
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
    removeFile(input);
    input.focus();
  });
}

function removeFile(input) {
  input.value = "";
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

// Resolves to `{ data }` or `{ errors }`. A browser refuses to read a file that has changed since it was chosen, and
// `fetch` would report that as a network failure, so the file is read here.
export async function readForm(form) {
  const data = new FormData(form);
  const [file] = form.elements.file.files;
  if (!file) return { data };
  try {
    data.set("file", new Blob([await file.arrayBuffer()]), "file");
    return { data };
  } catch {
    removeFile(form.elements.file);
    return { errors: { file: FILE_CHANGED } };
  }
}

export function emptyForm(form) {
  generatedWords = [];
  form.reset();
  removeFile(form.elements.file);
}
