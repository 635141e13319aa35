// A double click sends a form once. Otherwise the second answer would replace the first, and with it a new token.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});
