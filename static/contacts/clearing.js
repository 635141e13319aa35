// The button that clears this browser.

import { clearEverything } from "../sealing/book.js";
import { post } from "../site/requests.js";
import { ask, onSubmit, tell } from "./feedback.js";

const QUESTION = {
  title: "Clear this browser?",
  text:
    "This deletes your private key, your contacts and any messages kept here. Without a backup, " +
    "nothing can ever open the messages that you sent or received, and everyone will need a new " +
    "card from you. The browser's own history and downloads stay.",
  action: "Clear everything",
};
const STILL_SIGNED_IN =
  "Your key and contacts are deleted, but the server could not be reached to sign you out. " +
  "Clear again once you are online.";

export function setUpClearing(cleared) {
  const form = document.getElementById("clear");
  onSubmit(form, "Clearing…", async () => {
    if (!(await ask(QUESTION))) return;
    const failure = await clearEverything().catch((error) => error);
    if (!failure) cleared();
    const isSignedOut = await signOut(form.action);
    if (failure) throw failure;
    if (!isSignedOut) throw new Error(STILL_SIGNED_IN);
    tell("This browser is cleared, and signed out.");
  });
}

async function signOut(address) {
  const { errors } = await post(address, new FormData());
  if (errors) return false;
  const link = document.getElementById("signed-out").content.cloneNode(true);
  document.querySelector("nav.account").replaceChildren(link);
  return true;
}
