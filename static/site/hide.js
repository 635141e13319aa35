// Narrows the hide form's options to the chosen method, and estimates the cover's length.

const form = document.querySelector("#compose form");
const { secret, file, model: modelList, pool: poolList, bits: bitsList } = form.elements;
const coders = [...bitsList.options];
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
  const { pools, download, mostBits } = chosenModel();
  narrowCoders(mostBits);
  fill(poolList, pools);
  if (!pools.length) poolList.add(new Option("The model’s own", ""));

  form.querySelector("#chosen-method").textContent = `· ${method.toUpperCase()}`;
  const note = form.querySelector("#download-note");
  note.hidden = !download;
  note.textContent = `The first use of this model downloads ${Math.round(download / 1e6)} MB to the server.`;
}

function narrowCoders(mostBits) {
  const chosen = bitsList.value;
  bitsList.replaceChildren(...coders.filter((option) => Number(option.value) <= mostBits));
  bitsList.value = Number(chosen) <= mostBits ? chosen : "";
}

function secretBytes() {
  return file.files[0]?.size ?? new Blob([secret.value]).size;
}

// Plain words compress well. Digits, other scripts and files hardly do.
function compressedBytes() {
  if (file.files.length) return secretBytes();
  const prose = secret.value.match(/[A-Za-z .,'\n]/g)?.length ?? 0;
  return prose * ENGLISH_RATIO + secretBytes() - prose;
}

function estimate() {
  const { method, secretLimit, charactersPerByte } = chosenModel();
  const size = secretBytes();
  const characters = charactersPerByte * (ENVELOPE_BYTES + compressedBytes()) + FRAME_CHARACTERS;
  const otherCoder = form.querySelector("[name=optimal]:checked:enabled") || (!bitsList.disabled && bitsList.value);

  if (size > secretLimit) {
    const [bytes, limit] = [size, secretLimit].map((count) => count.toLocaleString("en"));
    showNote(`Too long: ${bytes} bytes, and ${method.toUpperCase()} hides ${limit} at most`, { tooLong: true });
  } else if (!size || otherCoder) {
    showNote("");
  } else if (characters > Number(secret.dataset.coverLimit)) {
    showNote("The cover will probably be too long to reveal", { tooLong: true });
  } else {
    showNote(`A cover of about ${characters.toLocaleString("en", { maximumSignificantDigits: 2 })} characters`);
  }
}

function showNote(text, { tooLong = false } = {}) {
  const note = form.querySelector("#box-note");
  note.textContent = text;
  note.classList.toggle("too-long", tooLong);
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
