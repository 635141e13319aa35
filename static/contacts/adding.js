// Adding a card, pasted or from its link.

import { addContact } from "../sealing/book.js";
import { clearErrors } from "../site/errors.js";
import { askingToReplace, onSubmit } from "./feedback.js";

const QUESTIONS = {
  card_changed: { title: "This contact's card has changed", action: "Replace the card" },
};

const form = document.getElementById("add");
const fromLink = document.getElementById("from-link");

export function setUpAdding(changed) {
  onSubmit(form, "Adding…", async ({ name, card }) => {
    const add = (options) => addContact(name.value, card.value, options);
    const added = await askingToReplace(add, QUESTIONS);
    if (!added) return;
    form.reset();
    await changed(`Added ${added.name}. They need your card too. Then compare your check words.`);
  });
  form.addEventListener("reset", () => {
    fromLink.hidden = true;
    history.replaceState(null, "", location.pathname); // so that a reload does not offer the card again
  });
  addEventListener("hashchange", offerLinkedCard);
  offerLinkedCard();
}

/** A link only fills in the form. Nothing is stored until the person agrees. */
function offerLinkedCard() {
  const fragment = location.hash.slice(1);
  if (!fragment || document.getElementById(fragment)) return; // such as "Skip to the content"
  clearErrors(form);
  form.elements.card.value = fragment;
  fromLink.hidden = false;
  form.scrollIntoView();
  form.elements.name.focus({ preventScroll: true });
}
