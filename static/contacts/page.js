// The contacts page. All that it shows comes from this browser's storage.

import * as book from "../sealing/book.js";
import { setUpAdding } from "./adding.js";
import { forgetBackup, setUpBackups } from "./backups.js";
import { setUpClearing } from "./clearing.js";
import { onSubmit, showProblem, tell } from "./feedback.js";
import { showIdentity } from "./identity.js";
import { showPeople } from "./people.js";

function show(identity, contacts) {
  showIdentity(identity);
  showPeople(contacts, changed);
  showProblem(null);
  document.getElementById("book").hidden = false;
}

async function refresh() {
  try {
    const [identity, contacts] = await Promise.all([book.identity(), book.contacts()]);
    show(identity, contacts);
  } catch (error) {
    if (error.code !== "cleared") showProblem(error.message);
  }
  document.getElementById("loading").hidden = true;
}

/** After any change to the book, here or in another tab. */
async function changed(news = null) {
  forgetBackup();
  await refresh();
  tell(news);
}

/** This asks nothing of the worker, which could not be started again while offline. */
function cleared() {
  for (const form of document.forms) form.reset();
  forgetBackup();
  show(null, []);
  tell(null);
}

onSubmit(document.getElementById("no-identity"), "Making…", async () => {
  await book.createIdentity();
  await changed();
  document.getElementById("identity-title").focus();
});
setUpBackups(changed);
setUpClearing(cleared);

book.onChange((change) => (change.cleared ? cleared() : changed()));
// Back can bring the page out of memory as it was.
addEventListener("pageshow", (event) => event.persisted && changed());

await refresh();
setUpAdding(changed);
