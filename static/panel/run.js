import { watch } from "../site/watch.js";
import { drawCurve } from "./curve.js";

const byId = (id) => document.getElementById(id);

function showResults({ losses, texts, figures }) {
  byId("loss").hidden = !losses.length;
  if (losses.length) drawCurve(byId("loss").querySelector("svg"), losses);

  const samples = figures.samples ?? texts;
  const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent, className: "prose" });
  byId("samples").hidden = !samples.length;
  byId("samples").querySelector("div").replaceChildren(...samples.map(paragraph));
}

function showProgress(snapshot) {
  const { state, stage, detail, fraction } = snapshot;
  if (state !== "queued" && state !== "running") return location.reload();
  Object.assign(byId("state"), { className: `badge ${state}`, textContent: state === "queued" ? "Queued" : "Running" });
  // A screen reader would repeat the stage each time that it is set.
  if (byId("stage").textContent !== stage) byId("stage").textContent = stage;
  byId("detail").textContent = detail;
  if (fraction) byId("fraction").value = fraction;
  else byId("fraction").removeAttribute("value");
  showResults(snapshot);
}

showResults(JSON.parse(byId("snapshot").textContent));
if (byId("live")) watch(byId("live").dataset.job, showProgress);
