// Making a backup, and restoring one.

import { backup, restore } from "../sealing/book.js";
import { SealingError } from "../sealing/errors.js";
import { clearErrors } from "../site/errors.js";
import { askingToReplace, onSubmit } from "./feedback.js";

const LARGEST_FILE = 1_000_000; // bytes; no backup is longer
const QUESTIONS = {
  other_identity: { title: "Replace your identity?", action: "Replace my identity" },
  card_changed: { title: "The backup has a different card", action: "Use the backup's cards" },
};

const made = document.getElementById("made");
const madeText = document.getElementById("made-text");
const save = document.getElementById("save");

export function setUpBackups(changed) {
  const backupForm = document.getElementById("backup");
  onSubmit(backupForm, "Encrypting…", makeBackup);
  document.getElementById("to-backup").addEventListener("click", () => {
    backupForm.closest("details").open = true;
    backupForm.elements.new_passphrase.focus();
  });

  const restoreForm = document.getElementById("restore");
  onSubmit(restoreForm, "Restoring…", async (fields) => {
    const [file] = fields.file.files;
    const text = file ? await textOf(file) : fields.backup.value;
    const attempt = (options) => restore(text, fields.passphrase.value, options);
    if (!(await askingToReplace(attempt, QUESTIONS))) return;
    restoreForm.reset();
    await changed("Your identity and contacts are restored.");
  });
  // The text or the file, whichever was given last.
  const { backup: typed, file: chosen } = restoreForm.elements;
  typed.addEventListener("input", () => (chosen.value = ""));
  chosen.addEventListener("change", () => {
    if (chosen.value) typed.value = "";
    clearErrors(restoreForm);
  });
}

/** A backup on the page is out of date once the book has changed. */
export function forgetBackup() {
  made.hidden = true;
  madeText.value = "";
  URL.revokeObjectURL(save.href);
}

async function makeBackup({ new_passphrase: passphrase, repeated }) {
  if (passphrase.value !== repeated.value) {
    throw new SealingError("The two passphrases differ. Type them again.", { field: "repeated" });
  }
  const text = await backup(passphrase.value).catch((error) => {
    throw Object.assign(error, { field: error.field === "passphrase" ? passphrase.name : null });
  });
  forgetBackup();
  passphrase.value = repeated.value = "";
  madeText.value = text;
  save.href = URL.createObjectURL(new Blob([`${text}\n`], { type: "text/plain" }));
  made.hidden = false;
  save.focus();
}

async function textOf(file) {
  try {
    return await file.slice(0, LARGEST_FILE).text();
  } catch {
    const message = "The file was changed or moved after you chose it. Choose it again.";
    throw new SealingError(message, { field: "file" });
  }
}
