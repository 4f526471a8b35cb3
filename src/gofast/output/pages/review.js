
// The review page. Only one document is drawn at a time, so its speed does not depend on the size of the batch.

const papers = DATA.documents;
const PREFIX = "gofast/";
const PLACE = `place/${DATA.batch}`;
let current = 0;
let chosen = 0;
let unsaved = false;

// Each document's decisions have their own key in the browser's storage, so two tabs do not overwrite each other.
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// A page that is made again may lack a code that was decided on: it gets its row back.
function restore(paper) {
  const saved = stored(`decisions/${paper.key}`) ?? [];
  paper.decisions = new Map(saved.map(({ code, decision }) => [code, decision]));
  for (const { code, name } of saved) {
    if (!paper.rows.some((row) => row.code === code)) paper.rows.push({ code, name });
  }
}

function decisionsOf(paper) {
  const decided = paper.rows.filter(({ code }) => paper.decisions.has(code));
  return decided.map(({ code, name }) => ({ code, name, decision: paper.decisions.get(code) }));
}

function decide(rows, decision) {
  const paper = papers[current];
  for (const { code } of rows) {
    if (decision) paper.decisions.set(code, decision);
    else paper.decisions.delete(code);
  }
  if (!store(`decisions/${paper.key}`, decisionsOf(paper))) {
    unsaved = true;
    warn("This browser is not keeping your decisions (its storage is off or full). Export them before you leave.");
  }
  drawTally();
}

function drawTally() {
  const totals = { papers: 0, accepted: 0, rejected: 0 };
  for (const { decisions, item } of papers) {
    totals.papers += item.classList.toggle("decided", decisions.size > 0);
    for (const decision of decisions.values()) totals[decision]++;
  }
  Object.assign(byId("progress"), { max: papers.length, value: totals.papers });
  byId("tally").textContent =
    `${totals.papers.toLocaleString("en")} of ${count(papers.length, "document")} · ${totals.accepted} accepted · ${totals.rejected} rejected`;
}

const statusOf = (row) => (!row.labelled ? "new" : "score" in row ? "agreed" : "missed");

function choose(index) {
  const paper = papers[current];
  chosen = Math.max(0, Math.min(index, paper.rows.length - 1));
  const items = draw(paper, chosen, choose);
  paper.rows.forEach((row, place) => {
    const made = paper.decisions.get(row.code);
    const button = (className, decision, sign) => {
      const onclick = () => {
        decide([row], made === decision ? null : decision);
        choose(place);
      };
      const ariaLabel = `${className} ${row.name || row.code}`;
      return element("button", { className, onclick, ariaLabel, ariaPressed: String(made === decision), title: className }, sign);
    };
    const status = element("span", { className: `status ${statusOf(row)}` }, statusOf(row));
    items[place].append(status, button("accept", "accepted", "✓"), button("reject", "rejected", "✕"));
    if (made) items[place].classList.add(made);
  });
  items[chosen]?.scrollIntoView({ block: "nearest" });
}

function visit(index) {
  papers[current].item.ariaCurrent = "false";
  current = index;
  const paper = papers[current];
  paper.item.ariaCurrent = "true";
  paper.item.scrollIntoView({ block: "nearest" });
  const address = pubmed(paper.id);
  const facts = [paper.journal, paper.year, `${(current + 1).toLocaleString("en")} of ${papers.length.toLocaleString("en")}`].filter(Boolean);
  byId("source").replaceChildren(link(address, address ? `PMID ${paper.id}` : paper.id), ` · ${facts.join(" · ")}`);
  const total = (status) => `${paper.rows.filter((row) => statusOf(row) === status).length} ${status}`;
  byId("summary").textContent = paper.rows.length
    ? `${["agreed", "new", "missed"].map(total).join(" · ")} · assigned codes are in bold`
    : "Nothing to suggest, and no labels.";
  byId("paper").scrollTop = byId("side").scrollTop = 0;
  store(PLACE, current);
  choose(0);
}

// Goes to the nearest document in that direction that the filter shows and that is wanted.
function move(step, wanted = () => true, from = current) {
  for (let index = from + step; papers[index]; index += step) {
    if (!papers[index].item.hidden && wanted(papers[index])) return visit(index);
  }
}

function filter() {
  const wanted = byId("filter").value.trim().toLowerCase();
  for (const paper of papers) {
    paper.searched ??= [paper.id, paper.title, ...paper.rows.flatMap((row) => [row.code, row.name])].join("\n").toLowerCase();
    paper.item.hidden = !paper.searched.includes(wanted);
  }
  if (papers[current].item.hidden) move(1, undefined, -1);
}

// A spreadsheet takes a leading apostrophe to mean text; gofast takes it off again when it reads the table.
function cell(text) {
  const plain = text.replace(/[\t\r\n]/g, " ").replace(/^(?=\s*[=+\-@'])/, "'");
  return /[",;]/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}

function exportDecisions() {
  const rows = papers.flatMap((paper) => decisionsOf(paper).map(({ code, name, decision }) => [paper.id, code, name, decision]));
  const lines = [["document", "code", "name", "decision"], ...rows].map((row) => `${row.map(cell).join("\t")}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/tab-separated-values" }));
  element("a", { href, download: `${DATA.name}-decisions.tsv` }).click();
  unsaved = false;
}

function decideChosen(decision, step) {
  decide(papers[current].rows.slice(chosen, chosen + 1), decision);
  choose(chosen + step);
}

const follow = (address) => address && window.open(address, "_blank", "noopener");
const KEYS = {
  j: () => choose(chosen + 1),
  k: () => choose(chosen - 1),
  n: () => move(1),
  p: () => move(-1),
  g: () => {
    const [start, undecided] = [current, (paper) => !paper.decisions.size];
    move(1, undecided);
    if (current === start) move(1, undecided, -1);
  },
  a: () => decideChosen("accepted", 1),
  r: () => decideChosen("rejected", 1),
  u: () => decideChosen(null, 0),
  y: () => {
    const { rows, decisions } = papers[current];
    decide(rows.filter((row) => row.assigned && !decisions.has(row.code)), "accepted");
    choose(chosen);
  },
  t: () => follow(papers[current].rows[chosen]?.link),
  o: () => follow(pubmed(papers[current].id)),
  e: exportDecisions,
  "/": () => byId("filter").select(),
};
Object.assign(KEYS, { arrowdown: KEYS.j, arrowup: KEYS.k, arrowright: KEYS.n, arrowleft: KEYS.p });

document.onkeydown = (event) => {
  if (event.target === byId("filter")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

window.onstorage = ({ key }) => {
  const paper = papers.find((each) => key === `${PREFIX}decisions/${each.key}`);
  if (!paper) return;
  restore(paper);
  drawTally();
  choose(chosen);
};
window.onbeforeunload = (event) => {
  if (unsaved) event.preventDefault();
};
byId("filter").oninput = filter;
byId("export").onclick = exportDecisions;

document.title = `${DATA.name}: gofast review`;
papers.forEach((paper, index) => {
  const heading = (paper.title || paper.abstract || "").slice(0, 80);
  paper.item = element("li", { onclick: () => visit(index) }, element("small", {}, paper.id), heading);
  byId("documents").append(paper.item);
  restore(paper);
});
drawTally();
visit(stored(PLACE) ?? 0);
