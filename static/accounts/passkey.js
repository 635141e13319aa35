// Asks the browser for a passkey when its form is sent, and sends the answer with the form.
// `webauthnJSON` comes with allauth, and converts between JSON and the browser's buffers.

const form = document.querySelector("form[data-passkey]");
const notice = form.querySelector("[role=alert]");
const button = form.querySelector("button");
const options = JSON.parse(document.getElementById("passkey-options").textContent);

function complain(message) {
  notice.textContent = message;
  notice.hidden = false;
}

function obstacle() {
  if (["127.0.0.1", "[::1]"].includes(location.hostname)) {
    return `Passkeys need a site with a name. Open this one at http://localhost:${location.port}/.`;
  }
  if (!isSecureContext) return "Passkeys need a site whose address starts with https://.";
  if (!window.PublicKeyCredential) return "This browser cannot use passkeys.";
  return null;
}

function explain(error) {
  if (error.name === "InvalidStateError") return "This device already has a passkey for your account.";
  if (error.name === "SecurityError") return "Passkeys do not work at this site's address.";
  return "No passkey was given. Try again.";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  try {
    const credential = options.creation_options
      ? await webauthnJSON.create(options.creation_options)
      : await webauthnJSON.get(options.request_options);
    form.elements.credential.value = JSON.stringify(credential);
    form.submit();
  } catch (error) {
    complain(explain(error));
  } finally {
    button.disabled = false;
  }
});

if (obstacle()) {
  complain(obstacle());
  button.disabled = true;
}
