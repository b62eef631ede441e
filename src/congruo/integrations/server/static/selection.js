const MENTIONS = ".m, .loose";
const CHOOSABLE = `${MENTIONS}, .who`;

/** The view, in which a reader can also choose one quotation, or any number of mentions.
 *
 * Each goes by its handle, which outlasts the redrawing of its block.
 */
class Chooser extends Viewer {
  kind = "mention"; // or "quotation"
  handles = []; // the last one has the focus
  onChoice = () => {};

  marks(kind, handles) {
    const wanted = new Set(handles);
    const all = this.text.querySelectorAll(kind === "mention" ? MENTIONS : ".who");
    return [...all].filter((mark) => wanted.has(Number(mark.dataset.at)));
  }

  choose(kind, handles, scroll = true) {
    for (const old of this.text.querySelectorAll(".picked")) old.classList.remove("picked");
    const marks = this.marks(kind, handles);
    for (const mark of marks) mark.classList.add("picked");
    this.kind = kind;
    this.current = marks.find((mark) => Number(mark.dataset.at) === handles.at(-1));
    this.handles = this.current ? [...new Set(handles)] : [];
    const entity = this.current?.dataset.e ?? null;
    if (entity !== this.entity) this.follow(entity);
    this.place = Math.max(0, this.chain.indexOf(this.current));
    if (this.current) {
      super.show(this.current, scroll);
      this.explain(this.current);
    }
    this.onChoice();
  }

  /** After blocks have been redrawn. */
  chooseAgain() {
    this.follow(null);
    this.choose(this.kind, this.handles, false);
  }

  show(mark, scroll = true) {
    this.choose(mark.matches(".who") ? "quotation" : "mention", [Number(mark.dataset.at)], scroll);
  }

  /** The next mention or quotation in the text, or else the first one in sight. */
  walk(by) {
    const all = [...this.text.querySelectorAll(CHOOSABLE)];
    const top = this.text.getBoundingClientRect().top;
    const block = [...this.text.children].find((p) => p.getBoundingClientRect().bottom > top);
    const inSight = (mark) => block.contains(mark) && mark.getBoundingClientRect().top >= top;
    const next = this.current ? all[all.indexOf(this.current) + by] : (all.find(inSight) ?? all[0]);
    if (!next) return;
    this.show(next, false);
    next.scrollIntoView({ block: "nearest" });
  }

  /** Add the mentions of this entity that pass a test. */
  widen(test) {
    const more = this.chain.filter(test).map((mark) => Number(mark.dataset.at));
    this.choose("mention", [...this.handles, ...more, Number(this.current.dataset.at)], false);
  }

  chooseAlike() {
    const wording = (mark) => mark.textContent.toLowerCase().split(/\s+/).join(" ");
    this.widen((mark) => wording(mark) === wording(this.current));
  }

  chooseLater() {
    this.widen((_, place) => place >= this.place);
  }

  /** Keep what is chosen, and go on to the entity's next mention. */
  extend(by) {
    const next = this.chain[this.place + by];
    if (next) this.choose("mention", [...this.handles, Number(next.dataset.at)]);
  }

  onClick(event) {
    const entry = event.target.closest("nav button");
    const mark = event.target.closest(CHOOSABLE);
    if (entry) this.show(this.text.querySelector(`.m[data-e="${entry.dataset.e}"]`));
    if (!mark) return;
    const adds = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!adds || this.kind !== "mention" || mark.matches(".who")) return this.show(mark, false);
    const handle = Number(mark.dataset.at);
    const others = this.handles.filter((other) => other !== handle);
    getSelection().removeAllRanges();
    this.choose("mention", this.handles.includes(handle) ? others : [...others, handle], false);
  }

  onKey(event) {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.target.matches("input")) return;
    if (by && event.shiftKey && this.kind === "mention") return this.extend(by);
    super.onKey(event);
    if (event.key === "Escape") this.choose("mention", []);
  }

  /** The entities, those that are mentioned around the choice first. */
  options() {
    const block = this.current.closest("p");
    const around = [block.previousElementSibling, block].flatMap((p) => [...(p?.querySelectorAll(".m") ?? [])]);
    const near = new Set(around.map((mark) => mark.dataset.e));
    const entries = [...this.list.children].filter((entry) => entry.dataset.e !== this.entity);
    entries.sort((a, b) => near.has(b.dataset.e) - near.has(a.dataset.e));
    return entries.map(({ dataset, children: [name, count] }) => ({
      number: Number(dataset.e),
      name: name.textContent,
      count: count.textContent,
    }));
  }

  /** Take over the blocks and the entries that a correction has changed. */
  redraw({ blocks, entries, order }) {
    for (const [place, html] of Object.entries(blocks)) this.text.children[place].innerHTML = html;
    const known = new Map([...this.list.children].map((entry) => [Number(entry.dataset.e), entry]));
    const listed = new Set(order);
    for (const [number, entry] of known) if (!listed.has(number) || number in entries) entry.remove();
    const fresh = element("template", { innerHTML: Object.values(entries).join("") }).content;
    for (const entry of fresh.children) known.set(Number(entry.dataset.e), entry);
    let next = this.list.firstElementChild;
    for (const entry of order.map((number) => known.get(number))) {
      if (entry === next) next = next.nextElementSibling;
      else this.list.insertBefore(entry, next);
    }
    if (this.search.value) this.filter();
    this.chooseAgain();
  }
}
