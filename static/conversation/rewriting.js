// Lets the sender put another sentence in place of one of a cover's. It needs no key.

import { alternatives, rewrite } from "../site/calls.js";

export function setUpRewriting(controls, first, onRewritten) {
  const editor = controls.querySelector(".rewriting");
  const [sentenceList, offers, form, status] = [".sentences", ".offers", "form", "[role=status]"].map((name) =>
    editor.querySelector(name),
  );
  let hidden = first;
  let index = 0;
  let asking = null;

  function listSentences() {
    sentenceList.replaceChildren(...hidden.sentences.map((text, at) => choice(text, () => offerFor(at))));
    offers.replaceChildren();
    form.hidden = true;
    status.textContent = "Choose the sentence to change. What follows it is written again.";
  }

  async function offerFor(at) {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    index = at;
    for (const [place, button] of [...sentenceList.children].entries()) button.ariaPressed = place === at;
    offers.replaceChildren();
    form.hidden = false;
    status.textContent = "Looking for other sentences";
    try {
      const others = await alternatives(hidden.id, at, { signal });
      signal.throwIfAborted();
      offers.replaceChildren(...others.map((text) => choice(text, () => replaceWith(text))));
      status.textContent = others.length ? "Choose another, or type your own." : "There is no other. Type your own.";
      form.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!signal.aborted) status.textContent = explain(error);
    }
  }

  async function replaceWith(text) {
    asking.abort();
    status.textContent = "Writing the rest again";
    controls.inert = true; // The old text must not be sent meanwhile.
    try {
      hidden = await rewrite(hidden.id, index, text);
      form.reset();
      listSentences();
      editor.open = false;
      onRewritten(hidden);
    } catch (error) {
      status.textContent = explain(error);
    } finally {
      controls.inert = false;
      editor.querySelector("summary").focus();
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    replaceWith(form.elements.sentence.value);
  });
  listSentences();
}

function choice(text, onChosen) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  button.addEventListener("click", onChosen);
  return button;
}

function explain(error) {
  const expired = "The server no longer has this cover. It can still be sent as it is, or hide the secret again.";
  return error.code === "gone" ? expired : error.message;
}
