/** Asking the server, and asking the reader. */

const MOST_OPTIONS = 12;

/** An element. Strings among its children stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  try {
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    const failed = { detail: `The server failed with status ${response.status}.` };
    return { ok: response.ok, status: response.status, answer: await response.json().catch(() => failed) };
  } catch {
    return { ok: false, answer: { detail: "The server does not answer. Is it still running?" } };
  }
}

function closed(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.returnValue), { once: true }));
}

/** Resolves to what was typed over `value`, or to undefined if the reader cancels. */
async function ask(title, yes, { lines = [], value } = {}) {
  const dialog = document.getElementById("question");
  const input = dialog.querySelector("input");
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("div").replaceChildren(...lines.map((line) => element("p", {}, line)));
  dialog.querySelector("button").textContent = yes;
  Object.assign(input, { hidden: value === undefined, value: value ?? "" });
  const answer = closed(dialog);
  input.select();
  return (await answer) ? input.value : undefined;
}

/** Resolves to one of `options`, which have a number, a name and a count; or to undefined. */
async function pick(title, options) {
  const dialog = document.getElementById("picker");
  const [input, list] = ["input", "ul"].map((part) => dialog.querySelector(part));
  let shown, active;

  const activate = (place) => {
    active = (place + shown.length) % shown.length;
    [...list.children].forEach((row, k) => (row.ariaSelected = k === active));
    input.setAttribute("aria-activedescendant", `option-${active}`);
  };
  const row = ({ number, name, count }, k) => {
    const about = element("small", {}, number === null ? "" : `no. ${number}, ${count}×`);
    const onclick = () => dialog.close(`${k}`);
    return element("li", { id: `option-${k}`, role: "option", onclick }, element("span", {}, name), about);
  };
  input.oninput = () => {
    const wanted = input.value.trim().toLowerCase();
    const isExact = ({ number, name }) => `${number}` === wanted || name.toLowerCase() === wanted;
    const near = options.filter((option) => !isExact(option) && option.name.toLowerCase().includes(wanted));
    shown = [...options.filter(isExact), ...near].slice(0, MOST_OPTIONS);
    list.replaceChildren(...shown.map(row));
    activate(0);
  };
  input.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) activate(active + by);
    else if (event.key === "Escape") dialog.close("");
    else if (event.key !== "Enter") return;
    else if (shown.length) dialog.close(`${active}`);
    event.preventDefault();
  };

  dialog.querySelector("h2").textContent = title;
  input.value = "";
  input.oninput();
  const place = await closed(dialog);
  return place === "" ? undefined : shown[place];
}
