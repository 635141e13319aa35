// Runs a form's job: one at a time, with its progress, a way to cancel, and its refusal beside the field.

import { whileBusy } from "../site/busy.js";
import { clearErrorOf, clearErrors, showErrors } from "../site/errors.js";

// `work` gets the `{ onProgress, signal }` that the calls take. Resetting the form cancels it.
export function onSubmit(form, words, work) {
  const box = form.querySelector(".working");
  const [stage, bar, cancel] = box.children;
  let controller = null;

  function onProgress(job) {
    stage.textContent = job.stage;
    if (job.fraction) bar.value = job.fraction;
  }

  async function run() {
    controller = new AbortController();
    clearErrors(form);
    stage.textContent = "Starting";
    bar.removeAttribute("value");
    box.hidden = false;
    try {
      await work({ onProgress, signal: controller.signal });
    } catch (error) {
      if (!controller.signal.aborted) showErrors(form, { [error.field ?? "__all__"]: error.message });
    } finally {
      box.hidden = true;
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form.querySelector("[type=submit]"), words, run);
  });
  form.addEventListener("input", (event) => clearErrorOf(event.target));
  form.addEventListener("reset", () => {
    controller?.abort();
    clearErrors(form);
  });
  cancel.addEventListener("click", () => controller.abort());
}
