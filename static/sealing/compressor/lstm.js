// The two-layer integer LSTM of stego/methods/clls/lstm.py, which explains its fixed point.
// Every number here is a whole one under 2^53, so the results are exact.

const ONE = 1 << 15;
const CURVE = 4096; // entries of the sigmoid and tanh tables

export class Lstm {
  #tensors;
  #units;
  #exp;
  // The states along the last text. A step takes about a millisecond, and while someone types,
  // each text begins as the one before did.
  #path = [];

  constructor({ settings, tensors }) {
    this.#tensors = tensors;
    this.#units = settings.units;
    this.#exp = Array.from(tensors.exp, Number);
  }

  blankState() {
    const size = 2 * this.#units; // the first layer's values, then the second's
    return { steps: 0, hidden: new Int32Array(size), cells: new Int32Array(size) };
  }

  /** The state after one more input. */
  advance(state, input) {
    const known = this.#path[state.steps];
    if (known?.input === input) return known;
    this.#path.length = state.steps;
    this.#path.push(this.#step(state, input));
    return this.#path.at(-1);
  }

  /** The table for the next symbol. */
  frequencies({ logits }) {
    const best = Math.max(...logits);
    return Array.from(logits, (logit) => this.#exp[Math.min(best - logit, this.#exp.length - 1)]);
  }

  #step(state, input) {
    const units = this.#units;
    const hidden = state.hidden.slice();
    const cells = state.cells.slice();
    this.#update(this.#layer("first", hidden.subarray(0, units), input), hidden, cells, 0);
    this.#update(this.#layer("second", hidden), hidden, cells, units);
    const logits = this.#layer("head", hidden.subarray(units));
    return { steps: state.steps + 1, input, hidden, cells, logits };
  }

  /** The first layer has a row of biases for each input, which holds its embedding. */
  #layer(name, inputs, biasRow = 0) {
    const weights = this.#tensors[`${name}.weights`];
    const scales = this.#tensors[`${name}.scales`];
    const biases = this.#tensors[`${name}.biases`].subarray(biasRow * scales.length);
    const outputs = new Int32Array(scales.length);
    for (let row = 0; row < outputs.length; row++) {
      outputs[row] = scaled(dot(weights, row * inputs.length, inputs), scales[row]) + biases[row];
    }
    return outputs;
  }

  #update(gates, hidden, cells, offset) {
    const { sigmoid, tanh } = this.#tensors;
    const units = this.#units;
    for (let unit = 0; unit < units; unit++) {
      const enter = sigmoid[onCurve(gates[unit])];
      const forget = sigmoid[onCurve(gates[units + unit])];
      const candidate = tanh[onCurve(gates[2 * units + unit])];
      const leave = sigmoid[onCurve(gates[3 * units + unit])];
      const kept = forget * cells[offset + unit]; // may pass 2^31, where >> would wrap
      const cell = Math.floor((kept + ((enter * candidate) >> 3) + ONE / 2) / ONE);
      cells[offset + unit] = cell;
      hidden[offset + unit] = (leave * tanh[onCurve(cell >> 4)] + ONE / 2) >> 15;
    }
  }
}

/** A row's weights are small enough for the sum to fit 32 bits. */
function dot(weights, start, inputs) {
  let sum = 0;
  for (let at = 0; at < inputs.length; at++) {
    sum = (sum + Math.imul(weights[start + at], inputs[at])) | 0;
  }
  return sum;
}

/** (sum * scale) >> 32, with the scale in two halves because the product may pass 2^53. */
function scaled(sum, scale) {
  const low = Math.floor((sum * (scale & 0xffff)) / 0x10000);
  return Math.floor((sum * (scale >> 16) + low) / 0x10000);
}

function onCurve(value) {
  return Math.min(Math.max(value + CURVE / 2, 0), CURVE - 1);
}
