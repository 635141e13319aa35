// The form that seals a reply and has its cover written.

import { toBase64 } from "../sealing/bytes.js";
import { clearErrors } from "../site/errors.js";
import { sealAndWrite } from "../site/hiding.js";
import { keyOf } from "./conversations.js";
import { recall, remember } from "./storage.js";
import { onSubmit } from "./working.js";

const form = document.getElementById("writing");
const attached = document.getElementById("attached");
const { secret, file, reply, method, part_length: partLength } = form.elements;

let conversation = null;

export function setUpWriting(onWritten) {
  for (const list of [method, partLength]) {
    const last = recall(list.name);
    if ([...list.options].some(({ value }) => value === last)) list.value = last;
    list.addEventListener("change", () => remember(list.name, list.value));
  }
  method.addEventListener("change", describeMethod);

  secret.addEventListener("input", () => (conversation.draft.secret = secret.value));
  file.addEventListener("change", () => attach(file.files[0] ?? null));
  attached.querySelector("button").addEventListener("click", () => attach(null));

  onSubmit(form, "Hiding", async (control) => {
    const receiver = conversation; // Another contact may be chosen meanwhile.
    const draft = { ...receiver.draft };
    const options = { method: method.value, part_length: partLength.value, reply_to: repliedText(), forget: true };
    const message = await hide(await secretOf(draft), await keyOf(receiver), options, control);
    control.signal.throwIfAborted();
    if (receiver.draft.secret === draft.secret) receiver.draft.secret = "";
    if (receiver.draft.file === draft.file) receiver.draft.file = null;
    onWritten(receiver, message);
  });
}

// Each contact has a draft of their own, so that what was typed for one cannot go to another.
export function showDraft(shown) {
  if (shown !== conversation) clearErrors(form);
  conversation = shown;
  const { draft = { secret: "", file: null }, name = "" } = shown ?? {};
  if (secret.value !== draft.secret) secret.value = draft.secret;
  secret.placeholder = `To ${name}`;
  describeMethod();
  attached.hidden = !draft.file;
  attached.firstChild.textContent = draft.file?.name ?? "";
  document.getElementById("reply-field").hidden = !theirLastCover();
  document.getElementById("replied").textContent = theirLastCover();
}

function attach(chosen) {
  conversation.draft.file = chosen;
  file.value = "";
  clearErrors(form);
  showDraft(conversation);
}

function describeMethod() {
  document.getElementById("about-method").textContent = method.selectedOptions[0]?.dataset.summary ?? "";
}

function theirLastCover() {
  return conversation?.thread.findLast(({ isMine }) => !isMine)?.cover ?? "";
}

// Their cover, which the server has seen, and never their secret.
function repliedText() {
  return reply.checked ? [...theirLastCover()].slice(-form.dataset.replyCharacters).join("") : "";
}

async function secretOf(draft) {
  if (!draft.file) return draft.secret;
  if (draft.secret) throw refusal("There is both a file and a typed text. Remove one of them.");
  const limit = Number(form.dataset.secretBytes);
  if (draft.file.size > limit) throw refusal(`A secret can be ${limit / 1024} KiB at most. Choose a smaller file.`);
  const bytes = await draft.file.arrayBuffer().catch(() => {
    throw refusal("The file has changed or moved since you chose it. Choose it again.");
  });
  return { name: draft.file.name, bytes: new Uint8Array(bytes) };
}

function refusal(message) {
  return Object.assign(new Error(message), { field: "secret" });
}

async function hide(content, key, options, control) {
  const { payload, hidden } = await sealAndWrite(content, key, options, control);
  return { id: toBase64(payload), secret: content, isMine: true, cover: hidden.text, hidden };
}
