// Shows refusals beside their fields, as the server does for a form that is sent without scripts.

export function clearErrors(form) {
  for (const note of form.querySelectorAll(".errorlist, .passing")) note.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

// A field that has been edited is no longer known to be wrong.
export function clearErrorOf(control) {
  control.removeAttribute("aria-invalid");
  document.getElementById(control.name ? `id_${control.name}_error` : `${control.id}_error`)?.remove();
}

export function showNotice(form, message) {
  const note = Object.assign(document.createElement("p"), { className: "notice passing", textContent: message, tabIndex: -1 });
  form.prepend(note);
  note.focus();
}

// For a job's panel, which has no fields. It replaces the alert before it.
export function showAlert(panel, message) {
  panel.querySelector(".passing")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "notice error passing", textContent: message });
  note.setAttribute("role", "alert");
  panel.querySelector(".card").prepend(note);
  note.scrollIntoView({ block: "nearest" });
}

export function showErrors(form, errors) {
  clearErrors(form);
  const targets = Object.entries(errors).map(([name, message]) => showError(form, name, message));
  targets[0]?.focus();
  form.querySelector(".errorlist")?.scrollIntoView({ block: "nearest" });
}

function showError(form, name, message) {
  const note = Object.assign(document.createElement("p"), { className: "errorlist", id: `id_${name}_error` });
  note.setAttribute("role", "alert");
  note.textContent = message;

  const control = form.querySelector(`:is(#id_${CSS.escape(name)}, [name="${CSS.escape(name)}"]):enabled`);
  if (!control || control.closest("[hidden]")) {
    note.classList.add("nonfield");
    note.tabIndex = -1;
    form.prepend(note);
    return note;
  }
  (control.closest(".joined, .choices") ?? control.closest(".upload")?.lastElementChild ?? control).after(note);
  control.closest("details")?.setAttribute("open", "");
  control.setAttribute("aria-invalid", "true");
  const described = new Set(control.getAttribute("aria-describedby")?.split(" "));
  control.setAttribute("aria-describedby", [...described.add(note.id)].join(" "));
  return control;
}
