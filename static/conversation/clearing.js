// The button that clears this browser of everything.

import { clearEverything } from "../sealing/book.js";
import { whileBusy } from "../site/busy.js";
import { post } from "../site/requests.js";

const QUESTION = `Clear this browser of everything from this site?

You lose your identity, your contacts and any kept conversation, and you are signed out.

Without a backup from the Contacts page, you can never again read what you sent or received, and every contact needs a new card from you.`;

export function setUpClearing({ wipePage, say }) {
  const button = document.getElementById("clear");
  button.hidden = false;
  button.addEventListener("click", () => confirm(QUESTION) && whileBusy(button, "Clearing", clear));

  async function clear() {
    wipePage();
    const problems = [];
    await clearEverything().catch((error) => problems.push(error.message));
    if (!(await endSession(button.dataset.address))) {
      problems.push("The server did not answer, so its session cookie is still here. Clear again once you are online.");
    }
    if (problems.length) say(`Not everything is cleared. ${problems.join(" ")}`, "warning");
    else say("This browser is cleared. Its own list of visited pages is for you to clear, in its settings.", "success");
  }
}

async function endSession(address) {
  await fetch("/calls/token").catch(() => {}); // This page comes without a CSRF cookie.
  const { errors } = await post(address, new FormData());
  return !errors;
}
