// Shows refusals beside their fields, as the server does for a form that is sent without scripts.

export function clearErrors(form) {
  for (const list of form.querySelectorAll(".errorlist")) list.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

export function showErrors(form, errors) {
  clearErrors(form);
  const targets = Object.entries(errors).map(([name, message]) => showError(form, name, message));
  targets[0]?.focus();
  form.querySelector(".errorlist")?.scrollIntoView({ block: "nearest" });
}

function showError(form, name, message) {
  const list = Object.assign(document.createElement("ul"), { className: "errorlist", id: `id_${name}_error` });
  list.setAttribute("role", "alert");
  list.appendChild(document.createElement("li")).textContent = message;

  const control = form.querySelector(`[name="${CSS.escape(name)}"]:enabled`);
  if (!control) {
    list.classList.add("nonfield");
    list.tabIndex = -1;
    form.prepend(list);
    return list;
  }
  (control.closest(".joined, .choice") ?? control.closest(".upload")?.lastElementChild ?? control).after(list);
  control.closest("details")?.setAttribute("open", "");
  control.setAttribute("aria-invalid", "true");
  const described = new Set(control.getAttribute("aria-describedby")?.split(" "));
  control.setAttribute("aria-describedby", [...described.add(list.id)].join(" "));
  return control;
}
