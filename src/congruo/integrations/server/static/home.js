const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [status, button] = ["[role=status]", "button"].map((part) => form.querySelector(part));
  status.textContent = "Resolving…";
  button.disabled = true;
  const { ok, answer } = await post("/texts", { text: form.elements.text.value, lang: form.elements.lang.value || null });
  button.disabled = false;
  status.textContent = ok ? "" : answer.detail;
  if (ok) location.assign(answer.url);
});
