const MOST_CHANGES = 8;
const MOST_DOUBTS = 6;
const KEYS = {
  g: ["give", "speaker"], x: ["unlink"], s: ["split"], c: ["confirm"], m: ["merge"], r: ["rename"],
  a: ["alike"], f: ["later"], u: ["undo"], U: ["redo"], j: ["next"], k: ["previous"],
  d: ["nextDoubt"], y: ["yes"], N: ["no"],
};

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Turns what a reader does into edits, and shows what the server makes of them. */
class Reviewer {
  waiting = null; // what the reader asked for while the server was at work
  doubts = [];
  doubt = null; // the one that the choice shows

  constructor(section) {
    this.section = section;
    this.view = new Chooser(section);
    this.view.hint = this.view.status.innerHTML =
      "Click a mention or a speaker, or walk the text with <kbd>j</kbd> <kbd>k</kbd>. " +
      "<kbd>→</kbd> <kbd>←</kbd> follow an entity. <kbd>Shift</kbd> selects several.";
    this.view.onChoice = () => this.showChoice();
    section.addEventListener("click", ({ target }) => this.run(target.closest("[data-do]")?.dataset.do));
    document.addEventListener("keydown", (event) => this.onKey(event));
    this.showState(JSON.parse(this.part("aside").dataset.state));
    this.fetchDoubts();
  }

  part(selector) {
    return this.section.querySelector(selector);
  }

  /** The names of the methods that a reader can call now. */
  possible() {
    const { kind, current, entity } = this.view;
    const mention = current && kind === "mention";
    const conditions = {
      give: mention, split: mention, speaker: current && !mention, confirm: entity,
      unlink: mention && entity, alike: mention && entity, later: mention && entity,
      merge: entity, rename: entity, undo: this.state.can_undo, redo: this.state.can_redo,
      next: true, previous: true, nextDoubt: this.doubts.length, yes: this.doubt, no: this.doubt,
    };
    return Object.keys(conditions).filter((name) => conditions[name]);
  }

  run(name) {
    if (!name) return;
    if (this.section.ariaBusy) this.waiting = name;
    else if (this.possible().includes(name)) this[name]();
  }

  onKey(event) {
    if (event.target.closest("input, dialog") || event.altKey) return;
    const usual = event.key.toLowerCase() === "z" ? [event.shiftKey ? "redo" : "undo"] : [];
    const names = event.ctrlKey || event.metaKey ? usual : (KEYS[event.key] ?? []);
    if (names.length) event.preventDefault();
    this.run(names.find((name) => this.possible().includes(name)) ?? names[0]);
  }

  get entity() {
    return Number(this.view.entity);
  }

  get name() {
    return this.view.entry(this.view.entity).firstChild.textContent;
  }

  get subject() {
    const { handles, current } = this.view;
    return handles.length > 1 ? counted(handles.length, "mention") : `“${current.textContent}”`;
  }

  next() { this.view.walk(1); }
  previous() { this.view.walk(-1); }
  alike() { this.view.chooseAlike(); }
  later() { this.view.chooseLater(); }
  undo() { this.send("undo"); }
  redo() { this.send("redo"); }
  unlink() { this.move("unlink"); }

  move(kind, more) {
    this.edit({ kind, mentions: this.view.handles, ...more });
  }

  setSpeaker(entity) {
    this.edit({ kind: "speaker", quotation: this.view.handles[0], entity });
  }

  confirm() {
    if (this.view.kind === "mention") this.move("give", { entity: this.entity });
    else this.setSpeaker(this.entity);
  }

  async give() {
    const others = [{ number: null, name: "A new entity", own: true }, { number: null, name: "No entity" }];
    const choice = await pick(`Give ${this.subject} to`, this.withOthers(others));
    if (choice?.number) this.move("give", { entity: choice.number });
    else if (choice) this.move(choice.own ? "split" : "unlink");
  }

  async speaker() {
    const choice = await pick("Who says this?", this.withOthers([{ number: null, name: "Nobody" }]));
    if (choice) this.setSpeaker(choice.number);
  }

  /** The entities to pick from, with these at the end of the first ones in sight. */
  withOthers(others) {
    return this.view.options().toSpliced(MOST_OPTIONS - others.length, 0, ...others);
  }

  async split() {
    const lines = ["Name the new entity, or leave that to its mentions."];
    const name = await ask(`Split off ${this.subject}`, "Split", { lines, value: "" });
    if (name !== undefined) this.move("split", { name });
  }

  async merge() {
    const choice = await pick(`Merge ${this.name} into`, this.view.options());
    if (choice) this.edit({ kind: "merge", entity: this.entity, other: choice.number });
  }

  async rename() {
    const name = await ask(`Rename ${this.name}`, "Rename", { value: this.name });
    if (name !== undefined) this.edit({ kind: "rename", entity: this.entity, name });
  }

  nextDoubt() {
    const { doubts } = this;
    this.showDoubt(doubts[(doubts.indexOf(this.doubt) + 1) % doubts.length]);
  }

  showDoubt(doubt) {
    this.doubt = doubt;
    this.view.choose(doubt.kind === "quotation" ? "quotation" : "mention", [doubt.subject]);
  }

  yes() {
    if (this.doubt.kind !== "entity") this.confirm();
    else this.edit({ kind: "merge", entity: this.entity, other: this.doubt.entity });
  }

  no() {
    if (this.doubt.kind === "mention") this.give();
    else if (this.doubt.kind === "quotation") this.speaker();
    else this.edit({ kind: "apart", entity: this.entity, other: this.doubt.entity });
  }

  edit(edit) {
    this.send("edit", { edit });
  }

  async request(action, body) {
    this.section.ariaBusy = "true";
    const reply = await post(`${location.pathname}/${action}`, { revision: this.state.revision, ...body });
    this.section.ariaBusy = null;
    return reply;
  }

  async fetchDoubts() {
    this.doubts = (await this.request("doubts")).answer.doubts ?? [];
    this.showChoice();
    const name = this.waiting;
    this.waiting = null;
    this.run(name);
  }

  async send(action, body = {}) {
    if (this.section.ariaBusy) return;
    const { ok, status, answer } = await this.request(action, body);
    if (!ok) this.waiting = null;
    if (ok) {
      this.doubt = null;
      this.view.redraw(answer);
      this.showState(answer);
      this.showEffect(answer);
      this.fetchDoubts();
    } else if (answer.conflicts) {
      const lines = [...answer.conflicts.map(({ note }) => `• ${note}`), answer.detail];
      const agreed = await ask("This contradicts what you said earlier", "Withdraw that, and go on", { lines });
      if (agreed !== undefined) this.send(action, { ...body, withdraw: answer.conflicts.map(({ place }) => place) });
    } else {
      const reload = status === 409 ? [element("a", { href: "" }, "Reload")] : [];
      this.part(".effect").replaceChildren(element("p", { className: "fault" }, `${answer.detail} `, ...reload));
    }
  }

  showChoice() {
    const { kind, handles, current, entity } = this.view;
    if (handles.length !== 1 || handles[0] !== this.doubt?.subject) this.doubt = null;
    let heading = "Choose a mention or a speaker";
    if (current && kind === "quotation") heading = `Said by ${entity ? this.name : "nobody known"}`;
    else if (current) heading = `${this.subject}: ${entity ? this.name : "no entity"}`;
    this.part(".chosen").textContent = heading;
    const possible = this.possible();
    for (const button of this.section.querySelectorAll(":is(.actions, .tools) [data-do]")) {
      button.disabled = !possible.includes(button.dataset.do);
    }
    this.part("[data-do=speaker]").hidden = !possible.includes("speaker");
    this.part("[data-do=give]").hidden = possible.includes("speaker");
    const shown = this.doubts.filter((doubt, rank) => rank < MOST_DOUBTS || doubt === this.doubt);
    this.part(".doubts").replaceChildren(...shown.map((doubt) => this.doubtRow(doubt)));
  }

  doubtRow(doubt) {
    const stake = `${counted(doubt.affected, "mention")}, ${Math.round(100 * doubt.chance)}% in doubt`;
    const row = element("li", {}, link(doubt.question, () => this.showDoubt(doubt)), element("small", {}, stake));
    if (doubt !== this.doubt) return row;
    const answer = (name, label, key) =>
      element("button", { onclick: () => this.run(name) }, `${label} `, element("kbd", {}, key));
    row.append(answer("yes", "Yes", "y"), " ", answer("no", "No", "N"));
    row.ariaCurrent = "true";
    return row;
  }

  showState(state) {
    this.state = state;
    this.part(".summary").textContent = state.summary;
    const saved = state.saved ? `${counted(state.steps.length, "correction")} saved` : "";
    Object.assign(this.part(".saved"), { textContent: saved, title: state.file });
    this.part(".notices").replaceChildren(...state.notices.map((notice) => element("p", {}, notice)));
    const row = (note, place) => element("li", {}, `${note} `, link("Withdraw", () => this.send("withdraw", { place })));
    this.part(".steps").replaceChildren(...state.steps.map(row).reverse());
    this.showChoice();
  }

  showEffect({ note, changes }) {
    const rows = changes.map(({ kind, subjects, what, from, to }) => {
      let visits = 0;
      const visit = () => this.view.choose(kind, [subjects[visits++ % subjects.length]]);
      return element("li", {}, link(what, visit), `: ${from} → ${to}`);
    });
    const list = (some) => element("ul", {}, ...some);
    const summary = element("summary", {}, `${rows.length - MOST_CHANGES} more`);
    const rest = rows.length > MOST_CHANGES ? [element("details", {}, summary, list(rows.slice(MOST_CHANGES)))] : [];
    this.part(".effect").replaceChildren(
      element("h2", {}, note),
      element("small", {}, rows.length ? "This changed too:" : "Nothing else changed."),
      list(rows.slice(0, MOST_CHANGES)),
      ...rest,
    );
    for (const old of this.view.text.querySelectorAll(".moved")) old.classList.remove("moved");
    for (const kind of ["mention", "quotation"]) {
      const subjects = changes.filter((change) => change.kind === kind).flatMap((change) => change.subjects);
      for (const mark of this.view.marks(kind, subjects)) mark.classList.add("moved");
    }
  }
}

function link(label, onclick) {
  return element("button", { className: "link", onclick }, label);
}

new Reviewer(document.querySelector("section"));
