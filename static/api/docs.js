const root = document.getElementById("swagger-ui");
SwaggerUIBundle({ ...JSON.parse(root.dataset.settings), domNode: root });

// Swagger UI's dark styles go by this class.
const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", follow);
follow();
