// Narrows the hide form's options to those of the chosen method and model.

const form = document.querySelector("#compose form");
const { model: modelList, pool: poolList, bits: bitsList } = form.elements;
const coders = [...bitsList.options];

export const models = JSON.parse(document.getElementById("models").textContent);
export const chosenModel = () => models.find(({ name }) => name === modelList.value);

export function narrow() {
  const method = form.querySelector("[name=method]:checked").value;
  const own = models.filter((model) => model.method === method);
  fill(modelList, own.map(({ name }) => new Option(name, name)));

  const { options, pools, mostBits } = chosenModel();
  fill(poolList, [new Option("None", ""), ...pools.map((name) => new Option(name, name))]);
  fill(bitsList, coders.filter((option) => Number(option.value) <= mostBits));

  const offered = pools.length ? [...options, "pool"] : options;
  for (const group of form.querySelectorAll("[data-option]")) {
    group.hidden = !offered.includes(group.dataset.option);
    for (const control of group.querySelectorAll("input, select")) control.disabled = group.hidden;
  }
}

// Keeps the choice if it is still offered, and otherwise takes the first.
function fill(list, options) {
  const previous = list.value;
  list.replaceChildren(...options);
  list.selectedIndex = Math.max(0, options.findIndex(({ value }) => value === previous));
}
