// Every failure of sealing: a sentence for people, and the library's code and field for programs.

export class SealingError extends Error {
  constructor(message, { code = "invalid_input", field = null } = {}) {
    super(message);
    this.code = code;
    this.field = field;
  }
}

export function noValidSecret() {
  const message =
    "The key is right, but what the text holds is no valid secret. Ask for it to be hidden again.";
  return new SealingError(message, { code: "invalid_secret", field: "text" });
}
