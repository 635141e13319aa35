// What any page gets by marking an element: data-copy, data-confirm and data-local.
// A button that has sent its form also shows that it is waiting.

function exactText(element) {
  return element.dataset.exact ? JSON.parse(element.dataset.exact) : (element.value ?? element.textContent);
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(exactText(source));
    source.dispatchEvent(new Event("copied"));
  } catch {
    // Over plain HTTP there is no clipboard.
    source.dispatchEvent(new Event("copyfailed"));
    source.focus();
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    outcome = "Selected: now copy it";
  }
  button.dataset.label ??= button.innerHTML;
  button.style.minWidth = `${button.offsetWidth}px`;
  button.textContent = document.getElementById("announcer").textContent = outcome;
  setTimeout(() => {
    button.innerHTML = button.dataset.label;
    document.getElementById("announcer").textContent = "";
  }, 1800);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});

// A double click sends a form once. Otherwise the second answer would replace the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (!event.defaultPrevented) event.submitter?.classList.add("sending");
});

// Back can bring a page out of memory with its button still marked.
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll(".sending")) button.classList.remove("sending");
});

for (const time of document.querySelectorAll("time[data-local]")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
