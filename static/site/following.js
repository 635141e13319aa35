// Makes one of the calls in calls.js look like a job whose form was posted, so that one panel shows both.

import { errorsOf } from "./requests.js";

// `call` gets `{ onProgress, signal }`. Resolves to `{ errors }` if it is refused before a job starts,
// and otherwise to a job for `panel.show`. Its last news holds the call's `result`.
export function asJob(call, { needsThisPage = false } = {}) {
  const controller = new AbortController();
  let listener = null;
  let latest = null;

  function follow(onNews) {
    listener = onNews;
    queueMicrotask(() => listener?.(latest));
    return () => {
      listener = null;
      if (needsThisPage) controller.abort();
    };
  }

  return new Promise((resolve) => {
    function tell(news) {
      latest = news;
      listener?.(news);
      resolve({ url: news.url, html: document.getElementById("working").innerHTML, follow });
    }

    function fail(error) {
      if (!latest) resolve({ errors: errorsOf(error) });
      else if (error.code === "cancelled") tell({ state: "cancelled" });
      else tell({ state: "failed", error: error.message, error_code: error.code, error_field: error.field });
    }

    const succeed = (result) => tell({ state: "succeeded", url: result.url, html: result.html, result });
    call({ onProgress: tell, signal: controller.signal }).then(succeed, fail);
  });
}
