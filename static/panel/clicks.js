// The second click of a double click would send a form again, and its answer would replace the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});
