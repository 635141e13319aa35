// Posts to the server without leaving the page, and puts every failure into words.

const CSRF_COOKIE = "stegoweb_csrf";
// Long enough for the largest paste on a slow line. A connection can stall without ever closing.
export const TIMEOUT_MS = 120_000;

// Resolves to the server's JSON, or to `{ errors }` with a message for each field at fault.
export async function post(url, data) {
  const token = csrfToken(); // The one in this page's form may be stale.
  if (token) data.set("csrfmiddlewaretoken", token);

  let response;
  try {
    response = await fetch(url, {
      method: "POST",
      body: data,
      headers: { Accept: "application/json" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    return refusal("The server cannot be reached. Try again in a moment.");
  }
  if (response.redirected) return refusal("You were signed out. Sign in in another tab, then try again here.");
  const answer = await response.json().catch(() => null);
  if (!answer) return refusal(explain(response.status));
  return answer.detail && !response.ok ? refusal(answer.detail) : answer;
}

// A refusal by the sealing or by a call, in the same shape.
export function errorsOf(error) {
  return { [error.field ?? "__all__"]: error.message };
}

// For a place that has no fields to put the messages beside.
export function inOneLine(errors) {
  return Object.values(errors).join(" ");
}

function explain(status) {
  if (status === 403) return "The site needs its cookies. Allow them, open the site in another tab, then try again here.";
  if (status === 404) return "This job is no longer here. It was deleted, or you were signed out.";
  if (status === 413) return "That is too large to send.";
  return "Something went wrong on the server. Try again in a moment.";
}

function refusal(message) {
  return { errors: { __all__: message } };
}

// Read for each request, since signing in replaces it, also in another tab.
export function csrfToken() {
  const entry = document.cookie.split("; ").find((each) => each.startsWith(`${CSRF_COOKIE}=`));
  return entry?.slice(CSRF_COOKIE.length + 1) ?? "";
}
