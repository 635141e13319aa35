// Shows the secrets that this browser opened. The server has none of them to show.

import * as panel from "./panel.js";

const COVER_START = 120; // characters

export function showOpened({ secrets, unopened }) {
  const page = document.createElement("div");
  page.append(document.getElementById("opened").content.cloneNode(true));
  const blank = page.querySelector(".secret");
  blank.replaceWith(...secrets.map((found, index) => fill(blank.cloneNode(true), found, index)));
  page.querySelector("h1").textContent = heading(secrets);
  if (unopened) {
    show(page, "unopened").querySelector("span").textContent = unopened.message;
    if (unopened.code === "format_1") show(page, "format-1");
  }
  panel.show({ nodes: [...page.childNodes] });
}

function heading(secrets) {
  if (secrets.length > 1) return `Here are ${secrets.length} secrets`;
  return secrets[0].secret.bytes ? "The secret is a file" : "Here is the secret";
}

function fill(item, { secret, cover, quoted, mended, key, isMine }, index) {
  const isText = typeof secret === "string";
  const text = isText ? secret : textOf(secret.bytes);
  const name = isText ? "secret.txt" : secret.name || "secret.bin";
  const content = new Blob([isText ? secret : secret.bytes], { type: "application/octet-stream" });

  const characters = [...cover.slice(0, 2 * COVER_START + 2)];
  const start = characters.slice(0, COVER_START).join("");
  item.querySelector("q").textContent = characters.length > COVER_START ? `${start}…` : start;
  Object.assign(item.querySelector("a[download]"), { href: URL.createObjectURL(content), download: name });

  if (quoted) show(item, "quoted");
  if (key.contact) show(item, "author").textContent = isMine ? `You, to ${key.contact}` : `From ${key.contact}`;
  if (mended?.length) {
    const pairs = mended.map(([received, read]) => `“${received}” as “${read}”`);
    show(item, "mended").querySelector("span").textContent = pairs.join(", ");
  }
  if (!isText) {
    const file = show(item, "file");
    file.querySelector("bdi").textContent = name;
    file.querySelector("span").textContent = `${content.size.toLocaleString("en")} byte${content.size === 1 ? "" : "s"}`;
  }
  if (text === null) {
    for (const part of item.querySelectorAll("[data-part=text]")) part.remove();
  } else {
    const box = item.querySelector("textarea");
    box.id = item.querySelector("label").htmlFor = item.querySelector("[data-copy]").dataset.copy = `secret-${index}`;
    box.dataset.exact = JSON.stringify(text);
  }
  return item;
}

function show(within, name) {
  const part = within.querySelector(`[data-part=${name}]`);
  part.hidden = false;
  return part;
}

// A file is shown too, if it is a text.
function textOf(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
