for (const section of document.querySelectorAll("section")) {
  const text = section.querySelector("article");
  const status = section.querySelector("footer");
  const hint = status.innerHTML;
  const entries = [...section.querySelectorAll("nav button[data-e]")];
  let chain = [];
  let place = 0;

  const show = (element) => {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "center" });
  };
  const follow = (entity, from) => {
    for (const mention of chain) mention.classList.remove("on");
    chain = entity ? [...text.querySelectorAll(`.m[data-e="${entity}"]`)] : [];
    for (const mention of chain) mention.classList.add("on");
    for (const entry of entries) entry.ariaPressed = String(entry.dataset.e === entity);
    text.classList.toggle("following", chain.length > 0);
    place = Math.max(0, chain.indexOf(from));
    if (!entity) status.innerHTML = hint;
  };
  const step = (by) => {
    place = (place + by + chain.length) % chain.length;
    show(chain[place]);
  };
  const explain = ({ target }) => {
    const marked = target.closest(".m, .error");
    if (!marked) return;
    const rank = chain.indexOf(marked);
    status.textContent = (rank < 0 ? "" : `${rank + 1} of ${chain.length}. `) + marked.title;
  };

  section.addEventListener("click", ({ target }) => {
    const chosen = target.closest("[data-e], [data-error]");
    if (!chosen) return;
    if (chosen.dataset.error) {
      show(text.querySelector(`[data-number="${chosen.dataset.error}"]`));
    } else if (chosen.matches(".on")) {
      place = chain.indexOf(chosen);
      step(1);
    } else {
      follow(chosen.dataset.e, chosen);
      if (chosen.matches("button")) show(chain[0]);
      else explain({ target: chosen });
    }
  });
  section.addEventListener("keydown", (event) => {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const by = { ArrowRight: 1, n: 1, ArrowLeft: -1, p: -1 }[event.key];
    if (by && chain.length) {
      event.preventDefault();
      step(by);
    } else if (event.key === "Escape") {
      entries.find((entry) => entry.ariaPressed === "true")?.focus();
      follow(null);
    }
  });
  text.addEventListener("mouseover", explain);
  text.addEventListener("focusin", explain);
  section.querySelector("input").addEventListener("input", ({ target }) => {
    const wanted = target.value.toLowerCase();
    for (const entry of entries) entry.hidden = !entry.firstChild.textContent.toLowerCase().includes(wanted);
  });
}
