/** Follows entities through one document's text. */
class Viewer {
  entity = null; // the number of the one that is being followed
  chain = []; // its mentions
  place = 0;

  constructor(section) {
    this.text = section.querySelector("article");
    this.list = section.querySelector(".entries");
    this.status = section.querySelector("footer");
    this.search = section.querySelector("nav input");
    this.hint = this.status.innerHTML;
    section.addEventListener("click", (event) => this.onClick(event));
    section.addEventListener("keydown", (event) => this.onKey(event));
    for (const type of ["mouseover", "focusin"]) {
      this.text.addEventListener(type, ({ target }) => this.explain(target));
    }
    this.search.addEventListener("input", () => this.filter());
  }

  entry(entity) {
    return this.list.querySelector(`[data-e="${entity}"]`);
  }

  show(element, scroll = true) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
    if (!scroll) return;
    element.scrollIntoView({ block: "center" });
    // Blocks that come into sight get their true height only now, which moves the element.
    requestAnimationFrame(() => {
      if (element === document.activeElement) element.scrollIntoView({ block: "center" });
    });
  }

  follow(entity, from) {
    for (const old of this.text.querySelectorAll(".on, .own")) old.classList.remove("on", "own");
    this.list.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
    this.entity = entity ?? null;
    this.chain = [];
    for (const mark of entity ? this.text.querySelectorAll(`[data-e="${entity}"]`) : []) {
      const isMention = mark.classList.contains("m");
      mark.classList.add(isMention ? "on" : "own");
      if (isMention) this.chain.push(mark);
    }
    this.entry(entity)?.setAttribute("aria-pressed", "true");
    this.text.classList.toggle("following", this.chain.length > 0);
    this.place = Math.max(0, this.chain.indexOf(from));
    if (!entity) this.status.innerHTML = this.hint;
  }

  step(by) {
    this.place = (this.place + by + this.chain.length) % this.chain.length;
    this.show(this.chain[this.place]);
  }

  explain(target) {
    const mark = target.closest("[title]");
    if (!mark) return;
    const rank = this.chain.indexOf(mark);
    this.status.textContent = (rank < 0 ? "" : `${rank + 1} of ${this.chain.length}. `) + mark.title;
  }

  filter() {
    const wanted = this.search.value.toLowerCase();
    for (const entry of this.list.children) {
      entry.hidden = !entry.firstChild.textContent.toLowerCase().includes(wanted);
    }
  }

  onClick(event) {
    const chosen = event.target.closest(".m, .who, nav button");
    if (!chosen || event.defaultPrevented) return;
    if (chosen.dataset.error) {
      this.show(this.text.querySelector(`.error[data-at="${chosen.dataset.error}"]`));
    } else if (chosen.matches(".on")) {
      this.place = this.chain.indexOf(chosen);
      this.step(1);
    } else {
      this.follow(chosen.dataset.e, chosen);
      if (chosen.matches("button")) this.show(this.chain[0]);
      else this.explain(chosen);
    }
  }

  onKey(event) {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const by = { ArrowRight: 1, n: 1, ArrowLeft: -1, p: -1 }[event.key];
    if (by && this.chain.length) {
      event.preventDefault();
      this.step(by);
    } else if (event.key === "Escape") {
      this.entry(this.entity)?.focus();
      this.follow(null);
    }
  }
}

for (const section of document.querySelectorAll("section:not(:has(> aside))")) new Viewer(section);
