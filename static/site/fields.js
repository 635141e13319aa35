// The form's fields: the passphrase's buttons, the file that stands in for the text box, and reading and emptying them.

import { clearErrors, showErrors } from "./errors.js";

const CONSONANTS = "bdfghjklmnprstvz";
const VOWELS = "aiou";
const FILE_CHANGED = "The file was changed or moved after you chose it. Choose it again.";

let generatedWords = [];

// By id, because on a sealed page the private fields have no names.
export function field(form, name) {
  return form.querySelector(`#id_${name}`);
}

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
  const input = field(form, "passphrase");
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
  const input = field(form, "file");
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
    removeFile(form);
    input.focus();
  });
}

export function removeFile(form) {
  const input = field(form, "file");
  input.value = "";
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

// Resolves to `{ name, bytes }`, or to null if no file is chosen. A browser refuses to read a file
// that has changed since it was chosen, which `fetch` would report as a network failure.
export async function readFile(form) {
  const [file] = field(form, "file").files;
  if (!file) return null;
  try {
    return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch {
    throw Object.assign(new Error(FILE_CHANGED), { code: "file_changed", field: "file" });
  }
}

// The controls that have names, as a browser would send them.
export async function readForm(form) {
  const data = new FormData(form);
  const file = data.has("file") && (await readFile(form));
  if (file) data.set("file", new Blob([file.bytes]), file.name);
  return data;
}

// For calls.js, which sends only the options that it knows.
export function readOptions(form) {
  return Object.fromEntries(new FormData(form));
}

export function emptyForm(form) {
  generatedWords = [];
  form.reset();
  removeFile(form);
}
