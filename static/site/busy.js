// Shows on a button that its request is under way.

// Runs `work`, unless the button is busy already. A disabled button would lose the keyboard's focus.
export async function whileBusy(button, words, work) {
  if (button.hasAttribute("aria-busy")) return;
  const label = button.textContent;
  const announcer = document.getElementById("announcer");
  button.setAttribute("aria-busy", "true");
  button.textContent = announcer.textContent = words;
  try {
    await work();
  } finally {
    button.removeAttribute("aria-busy");
    button.textContent = label;
    announcer.textContent = "";
  }
}
