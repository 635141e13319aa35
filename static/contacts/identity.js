// The person's own card, as a QR code and a link.

import { encode } from "../vendor/uqr/index.mjs";

const QUIET_ZONE = 4; // modules of white around the code, as its standard asks

// A browser never sends the fragment, so the server does not learn who has whose card.
const address = `${location.origin}${location.pathname}#`;
const share = document.getElementById("share");

share.hidden = !navigator.share;
share.addEventListener("click", () => {
  const url = document.getElementById("own-link").textContent;
  navigator.share({ url }).catch(() => {}); // Closing the sheet counts as a failure.
});

export function showIdentity(identity) {
  for (const id of ["identity", "backing-up"]) document.getElementById(id).hidden = !identity;
  for (const id of ["no-identity", "makes-identity"]) document.getElementById(id).hidden = Boolean(identity);
  document.getElementById("own-address").textContent = address;
  document.getElementById("own-card").textContent = identity?.card;
  drawQrCode(address + (identity?.card ?? ""));
}

function drawQrCode(text) {
  const { size, data } = encode(text, { ecc: "M", border: QUIET_ZONE });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  const picture = document.getElementById("qr-code");
  picture.setAttribute("viewBox", `0 0 ${size} ${size}`);
  picture.querySelector("path").setAttribute("d", squares.join(""));
}
