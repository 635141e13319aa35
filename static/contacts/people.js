// The list of contacts.

import { removeContact } from "../sealing/book.js";
import { ask, showProblem } from "./feedback.js";

export function showPeople(contacts, changed) {
  const section = document.getElementById("people");
  section.hidden = !contacts.length;
  section.querySelector("ul").replaceChildren(...contacts.map((contact) => row(contact, changed)));
}

function row({ name, checkWords }, changed) {
  const item = document.getElementById("person").content.cloneNode(true);
  item.querySelector("h3").textContent = name;
  item.querySelector(".check-words").textContent = checkWords;

  const link = item.querySelector("a");
  link.href = `/conversation/#${encodeURIComponent(name)}`;
  link.setAttribute("aria-label", `Conversation with ${name}`);

  const button = item.querySelector("button");
  button.setAttribute("aria-label", `Remove ${name}`);
  button.addEventListener("click", () => remove(name, changed));
  return item;
}

async function remove(name, changed) {
  const text = "Your messages with them will not open until you add the same card again.";
  if (!(await ask({ title: `Remove ${name}?`, text, action: "Remove the contact" }))) return;
  try {
    await removeContact(name);
    await changed(`Removed ${name}.`);
  } catch (error) {
    showProblem(error.message);
  }
}
