// The conversation page: the choice of a contact, and what joins the two forms to that contact's thread.

import { onChange } from "../sealing/book.js";
import { available } from "../sealing/client.js";
import { setUpClearing } from "./clearing.js";
import * as conversations from "./conversations.js";
import { goTo, showThread } from "./messages.js";
import { offerShared, setUpReading } from "./reading.js";
import { receiveShares } from "./sharing.js";
import { recall, remember } from "./storage.js";
import { merge } from "./thread.js";
import { setUpWriting, showDraft } from "./writing.js";

const byId = (id) => document.getElementById(id);
const [contactList, keepBox, status] = ["contact", "keep", "status"].map(byId);

let chosenCard = recall("contact");

function current() {
  const all = conversations.all();
  return all.find(({ card }) => card === chosenCard) ?? all[0];
}

function say(message, tone = "") {
  Object.assign(status, { textContent: message, className: `notice ${tone}`, hidden: !message });
  if (message) status.scrollIntoView({ block: "nearest" });
}

function show() {
  const shown = current();
  const options = conversations.all().map(({ name, card }) => new Option(name, card, false, card === shown.card));
  // Replacing the options would close the list if it is open.
  const isSame = (option, at) => option.isEqualNode(contactList.options[at]);
  if (options.length !== contactList.length || !options.every(isSame)) contactList.replaceChildren(...options);
  contactList.value = chosenCard = shown?.card;
  contactList.hidden = byId("conversation").hidden = !shown;
  byId("no-contacts").hidden = Boolean(shown);
  keepBox.checked = Boolean(shown) && conversations.isKept(shown);
  showThread(shown ?? { thread: [] }, () => saveIfKept(shown));
  showDraft(shown);
}

async function refresh() {
  try {
    await conversations.refresh();
    if (current()) await conversations.loadKept(current());
    show();
  } catch (error) {
    if (error.code !== "cleared") say(error.message, "error");
  }
}

function choose(card) {
  chosenCard = card;
  remember("contact", card);
  show();
  return refresh();
}

function save(conversation) {
  try {
    conversations.keep(conversation);
  } catch (error) {
    say(error.message, "error");
  }
}

function saveIfKept(conversation) {
  if (conversations.isKept(conversation)) save(conversation);
}

// `arrivals` maps conversations to messages. The page turns to another contact only if none is for this one.
function receive(arrivals) {
  for (const [conversation, messages] of arrivals) merge(conversation.thread, messages);
  const shown = arrivals.has(current()) ? current() : [...arrivals.keys()].at(-1);
  if (!conversations.all().includes(shown)) return show(); // The contact was removed meanwhile.
  choose(shown.card);
  const newest = arrivals.get(shown).at(-1);
  goTo(shown.thread.find(({ id }) => id === newest.id));

  const others = [...arrivals.keys()].filter((each) => each !== shown).map(({ name }) => name);
  say(others.length ? `The text also has messages with ${others.join(", ")}. Choose a name above to read them.` : "");
  for (const conversation of arrivals.keys()) saveIfKept(conversation);
}

// The contacts page links to a contact by their name, in the fragment.
function followAddress() {
  const { hash, search, pathname } = location;
  history.replaceState(null, "", pathname);
  if (search === "?missed") say("The shared text did not arrive. Share it again, or paste it.", "warning");
  if (!hash) return;
  const named = conversations.all().find(({ name }) => hash === `#${encodeURIComponent(name)}`);
  if (named) choose(named.card);
  else if (current()) say("That link names none of your contacts. Check the name above before you write.", "warning");
}

function wipePage() {
  conversations.dropAll();
  for (const form of document.forms) form.reset();
  say("");
  show();
}

function showConnection() {
  byId("offline").hidden = navigator.onLine;
}

async function start() {
  setUpClearing({ wipePage, say });
  if (!(await available())) {
    return say("This page seals secrets in your browser, and cannot do so here. It needs HTTPS, a recent browser and all its scripts: try reloading.", "error");
  }
  say("");
  setUpReading(receive);
  setUpWriting((conversation, message) => receive(new Map([[conversation, [message]]])));
  contactList.addEventListener("change", () => choose(contactList.value));
  keepBox.addEventListener("change", () => {
    say("");
    if (keepBox.checked) save(current());
    else conversations.forget(current());
    show();
  });
  // Another tab may have changed the contacts or a kept conversation.
  onChange(({ cleared }) => (cleared ? wipePage() : refresh()));
  addEventListener("storage", ({ key }) => key && refresh());
  for (const name of ["online", "offline"]) addEventListener(name, showConnection);
  // Back can bring a page out of memory, and it must not bring secrets with it.
  addEventListener("pagehide", wipePage);
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  showConnection();
  await refresh();
  receiveShares(offerShared);
  addEventListener("hashchange", followAddress);
  followAddress();
}

start();
