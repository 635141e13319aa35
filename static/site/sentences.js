// Lets the sender choose a sentence of the cover, and put another in its place.

import { alternatives, load, rewrite } from "./calls.js";
import * as panel from "./panel.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const CHANGED_ELSEWHERE = "This text was changed in another tab or on another device. Copy it again.";

const otherTabs = new BroadcastChannel("rewrites");

let view = null; // the element that holds the sentences
let downloadUrl = "";
let sentences = [];
let offered = new Map(); // the alternatives that have been asked for, by index
let editing = null; // `{ index, editor, controller }`

function setUp() {
  editing?.controller.abort();
  editing = null;
  offered = new Map();
  view = panel.element.querySelector("#sentences");
  if (!view) return;
  pinDownload();
  for (const part of view.querySelectorAll(".part-text")) {
    part.addEventListener("copied", () => part.parentElement.classList.add("copied"));
  }
  if (!panel.element.querySelector("#editor")) return;

  sentences = [...view.querySelectorAll(".sentence")];
  // The sentences are one stop for Tab, and the arrow keys move among them.
  for (const [index, sentence] of sentences.entries()) {
    Object.assign(sentence, { role: "button", tabIndex: index ? -1 : 0, ariaExpanded: "false" });
  }
  view.addEventListener("click", onClick);
  view.addEventListener("keydown", onKey);
  panel.element.querySelector("#sentence-hint").hidden = false;
}

// The server's copy can be rewritten from elsewhere, and the file must be the text on this page.
function pinDownload() {
  const text = new Blob([panel.element.querySelector("#cover").value], { type: "text/plain;charset=utf-8" });
  URL.revokeObjectURL(downloadUrl);
  downloadUrl = URL.createObjectURL(text);
  Object.assign(panel.element.querySelector("a[download]"), { href: downloadUrl, download: "note.txt" });
}

function onClick({ target, detail: clicks }) {
  const index = sentences.indexOf(target);
  // A drag selects text, and the second click of a double click would close what the first opened.
  if (index >= 0 && clicks < 2 && !getSelection().toString().includes(" ")) toggle(index);
}

function onKey(event) {
  if (event.key === "Escape" && editing) return close();
  const index = sentences.indexOf(event.target);
  if (index < 0) return;
  if (event.key in STEPS) focusSentence(index + STEPS[event.key]);
  else if (event.key === "Enter" || event.key === " ") toggle(index);
  else return;
  event.preventDefault();
}

function focusSentence(index) {
  if (!sentences[index]) return;
  for (const sentence of sentences) sentence.tabIndex = -1;
  sentences[index].tabIndex = 0;
  sentences[index].focus();
}

function toggle(index) {
  if (view.ariaBusy) return;
  const wasOpen = editing?.index === index;
  close();
  focusSentence(index);
  if (!wasOpen) open(index);
}

function open(index) {
  const editor = panel.element.querySelector("#editor").content.firstElementChild.cloneNode(true);
  const own = editor.querySelector("textarea");
  editing = { index, editor, controller: new AbortController() };
  sentences[index].ariaExpanded = "true";
  sentences[index].after(editor);
  for (const later of sentences.slice(index + 1)) later.classList.add("later");

  editor.querySelector("[data-close]").addEventListener("click", close);
  editor.addEventListener("submit", (event) => {
    event.preventDefault();
    if (own.value.trim()) replaceWith(own.value);
    else complain("Type a sentence, or choose one of the others.");
  });
  own.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    editor.requestSubmit();
  });
  editor.scrollIntoView({ block: "nearest" });
  showAlternatives(editing);
}

function close() {
  if (!editing) return;
  const { index, editor, controller } = editing;
  editing = null;
  controller.abort();
  editor.remove();
  sentences[index].ariaExpanded = "false";
  for (const sentence of sentences) sentence.classList.remove("later");
  focusSentence(index);
}

async function showAlternatives({ index, editor, controller }) {
  const [known, status] = [offered, editor.querySelector("[role=status]")];
  try {
    if (!known.has(index)) known.set(index, await alternatives(view.dataset.job, index, controlOf(controller)));
  } catch (error) {
    if (error.code === "cover_changed") catchUp();
    status.textContent = error.message;
    return;
  }
  const others = known.get(index);
  status.textContent = others.length
    ? "Choose another. What follows it is written again."
    : "The model has no other sentence for this place. Type your own, or choose an earlier one.";
  editor.querySelector(".alternatives").replaceChildren(...others.map(choice));
  editor.scrollIntoView({ block: "nearest" });
}

function choice(text) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  button.addEventListener("click", () => replaceWith(text));
  return button;
}

// The new sentence shows at once. Until the rest has come, the old text cannot be copied or saved.
async function replaceWith(text) {
  if (view.ariaBusy) return;
  const { index, controller } = editing;
  const [shown, sentence] = [view, sentences[index]];
  const before = sentence.textContent;
  sentence.textContent = text;
  complain("");
  setBusy(true);
  try {
    const cover = await rewrite(view.dataset.job, index, text, controlOf(controller));
    otherTabs.postMessage(cover.id);
    if (!shown.isConnected) return;
    showChanged(cover, "The text has changed. Copy it again before you send it.");
    focusSentence(index);
  } catch (error) {
    if (error.code === "cover_changed") catchUp();
    if (!controller.signal.aborted) complain(error.message);
  } finally {
    sentence.textContent = before;
    if (shown.isConnected) setBusy(false);
  }
}

function controlOf({ signal }) {
  return { signal, revision: view.dataset.revision };
}

async function catchUp() {
  const shown = view;
  const cover = await load(view.dataset.job).catch(() => null);
  if (cover && shown.isConnected) showChanged(cover, CHANGED_ELSEWHERE);
}

function showChanged({ html }, message) {
  panel.show({ html, keepsPlace: true });
  Object.assign(panel.element.querySelector("#changed"), { hidden: false, textContent: message });
  document.getElementById("announcer").textContent = message;
}

function setBusy(isBusy) {
  view.ariaBusy = isBusy ? "true" : null;
  for (const control of panel.element.querySelectorAll("[data-current]")) control.inert = isBusy;
  document.getElementById("announcer").textContent = isBusy ? "Writing the rest again" : "";
}

function complain(message) {
  const alert = editing.editor.querySelector(".errorlist");
  alert.textContent = message;
  alert.hidden = !message;
}

panel.element.addEventListener("shown", setUp);
otherTabs.onmessage = ({ data: id }) => view?.isConnected && view.dataset.job === id && catchUp();
// A part is copied as it stands in the page, so the editor must be out of it first.
panel.element.addEventListener("click", ({ target }) => target.closest(".part > [data-copy]") && close());
