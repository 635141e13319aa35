// Reads a model file: integer tensors and JSON settings.

const ARRAYS = { I8: Int8Array, U8: Uint8Array, I32: Int32Array, I64: BigInt64Array };

export function readModel(file) {
  const start = 8 + new DataView(file).getUint32(0, true);
  const { __metadata__, ...entries } = JSON.parse(new TextDecoder().decode(file.slice(8, start)));
  const tensors = {};
  for (const [name, { dtype, data_offsets: [first, end] }] of Object.entries(entries)) {
    tensors[name] = new ARRAYS[dtype](file.slice(start + first, start + end));
  }
  return { settings: JSON.parse(__metadata__.stego), tensors };
}
