// How the page answers: refusals beside their fields, news at the top, and questions in a dialog.

import { whileBusy } from "../site/busy.js";
import { clearErrorOf, clearErrors, showErrors } from "../site/errors.js";

/** Runs `work` for a form. If it fails, the form says why and keeps what was typed. */
export function onSubmit(form, busyWords, work) {
  form.addEventListener("input", (event) => clearErrorOf(event.target));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form.querySelector("button:not([type])"), busyWords, async () => {
      clearErrors(form);
      tell(null);
      try {
        await work(form.elements);
      } catch (error) {
        showErrors(form, { [error.field ?? "form"]: error.message });
      }
    });
  });
}

export function tell(message) {
  show("news", message);
}

export function showProblem(message) {
  show("problem", message);
}

function show(id, message) {
  const note = document.getElementById(id);
  note.textContent = message;
  note.hidden = !message;
  if (!message) return;
  note.focus();
  note.scrollIntoView({ block: "nearest" });
}

/** Whether the person goes ahead, having read what it loses. */
export function ask({ title, text, action }) {
  const dialog = document.getElementById("question");
  document.getElementById("question-title").textContent = title;
  document.getElementById("question-text").textContent = text;
  document.getElementById("question-yes").textContent = action;
  dialog.returnValue = "no"; // Escape leaves it as it is.
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** Tries `attempt`, and again with {replace: true} if the person agrees. Null if they do not. */
export async function askingToReplace(attempt, questions) {
  try {
    return await attempt({ replace: false });
  } catch (error) {
    if (!(error.code in questions)) throw error;
    const agreed = await ask({ ...questions[error.code], text: error.message });
    return agreed ? attempt({ replace: true }) : null;
  }
}
