// Narrows the hide form's options to the chosen method, and estimates the cover's length.

const form = document.querySelector("#compose form");
const { secret, file, model: modelList, pool: poolList } = form.elements;
const models = JSON.parse(document.getElementById("models").textContent);

// From the format: the envelope's bytes, what English compresses to, and the opening and closing words.
const ENVELOPE_BYTES = 17;
const ENGLISH_RATIO = 0.32;
const FRAME_CHARACTERS = 35;

const chosenMethod = () => form.querySelector("[name=method]:checked");
const chosenModel = () => models.find(({ name }) => name === modelList.value);

function fill(list, names) {
  const previous = list.value;
  list.replaceChildren(...names.map((name) => new Option(name, name, false, name === previous)));
}

function narrow() {
  const method = chosenMethod().value;
  for (const group of form.querySelectorAll("[data-methods]")) {
    group.hidden = !group.dataset.methods.split(" ").includes(method);
    for (const control of group.querySelectorAll("input, select")) control.disabled = group.hidden;
  }
  fill(modelList, models.filter((model) => model.method === method).map(({ name }) => name));
  const { pools, download } = chosenModel();
  fill(poolList, pools);
  if (!pools.length) poolList.add(new Option("The model’s own", ""));

  form.querySelector("#chosen-method").textContent = `· ${method.toUpperCase()}`;
  const note = form.querySelector("#download-note");
  note.hidden = !download;
  note.textContent = `The first use of this model downloads ${Math.round(download / 1e6)} MB to the server.`;
}

// Plain words compress well. Digits, other scripts and files hardly do.
function compressedBytes() {
  if (file.files.length) return file.files[0].size;
  const prose = secret.value.match(/[A-Za-z .,'\n]/g)?.length ?? 0;
  return prose * ENGLISH_RATIO + new Blob([secret.value]).size - prose;
}

function estimate() {
  const bytes = compressedBytes();
  const characters = chosenModel().charactersPerByte * (ENVELOPE_BYTES + bytes) + FRAME_CHARACTERS;
  const rounded = characters.toLocaleString("en", { maximumSignificantDigits: 2 });
  const known = bytes && !form.querySelector("[name=optimal]:checked:enabled") && !form.querySelector("[name=bits]:enabled")?.value;
  form.querySelector("#box-note").textContent = known ? `A cover of about ${rounded} characters` : "";
}

if (models.length) {
  form.addEventListener("input", (event) => event.target === secret && estimate());
  form.addEventListener("change", () => {
    narrow();
    estimate();
  });
  narrow();
  estimate();
}
