// Redraws the network for a kind of tie, a chapter and a chosen character.
const form = document.querySelector("form");
const nodes = [...document.querySelectorAll(".node")];
const hint = document.querySelector("#ties")?.textContent;
let chosen = null;

const count = (element) => Number(element.dataset.n.split(" ")[form.chapter.selectedIndex]);
const nameOf = (rank) => nodes[rank].querySelector("title").textContent;

function draw() {
  const partners = new Map();
  let meaning = "";
  for (const group of document.querySelectorAll("[data-tie]")) {
    if (group.classList.toggle("off", group.dataset.tie !== form.tie.value)) continue;
    meaning = group.dataset.meaning;
    const most = Math.max(1, ...[...group.children].map(count));
    for (const edge of group.children) {
      const ends = edge.dataset.ends.split(" ");
      const shown = count(edge) > 0 && (chosen === null || ends.includes(chosen));
      edge.classList.toggle("off", !shown);
      edge.style.setProperty("--w", Math.sqrt(count(edge) / most));
      if (shown && chosen !== null) partners.set(ends.find((end) => end !== chosen), count(edge));
    }
  }
  for (const node of nodes) {
    const apart = chosen !== null && node.dataset.c !== chosen && !partners.has(node.dataset.c);
    node.classList.toggle("faint", apart || count(node) === 0);
  }
  for (const element of document.querySelectorAll("[data-c]")) {
    element.classList.toggle("chosen", element.dataset.c === chosen);
  }
  const listed = [...partners].sort((a, b) => b[1] - a[1]).map(([rank, n]) => `${nameOf(rank)} ${n}`);
  document.querySelector("#ties").textContent =
    chosen === null ? hint : `${nameOf(chosen)}, ${meaning}: ${listed.join(", ") || "none"}.`;
}

function choose(event) {
  const rank = event.target.closest(".node")?.dataset.c ?? null;
  chosen = rank === chosen ? null : rank;
  draw();
}

if (form) {
  const network = document.querySelector("#network");
  form.addEventListener("change", draw);
  network.addEventListener("click", choose);
  network.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
  draw();
}
