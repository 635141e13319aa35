// Starts the service worker, and takes from it a text that another app shared.

export function receiveShares(onText) {
  try {
    const { serviceWorker } = navigator;
    serviceWorker.addEventListener("message", (event) => onText(event.data.text));
    serviceWorker.startMessages();
    serviceWorker.controller?.postMessage("ready");
    serviceWorker.register("/conversation/service-worker.js").catch(() => {});
  } catch {
    // Private windows and barred storage have no service workers. Pasting works without one.
  }
}
