
// The server's page: send one document, and show its suggestions.

document.title = `gofast: ${DATA.project}`;
byId("project").textContent = DATA.project === "gofast" ? "suggest" : DATA.project;
let latest = 0;

function show(paper, chosen) {
  draw(paper, chosen, (row) => show(paper, row));
  const assigned = paper.rows.filter((row) => row.assigned).length;
  byId("summary").textContent = paper.rows.length
    ? `${count(paper.rows.length, "suggestion")}; ${assigned} assigned, in bold. Choose one to see its evidence.`
    : "Nothing to suggest for this text.";
}

byId("form").onsubmit = async (event) => {
  event.preventDefault();
  const request = ++latest;
  const paper = { title: byId("new-title").value.trim(), abstract: byId("new-abstract").value.trim() };
  const started = performance.now();
  try {
    const reply = await fetch("explain", { method: "POST", body: JSON.stringify(paper) });
    const answer = await reply.json();
    if (request !== latest) return;
    if (!reply.ok) return warn(answer.detail);
    warn("");
    byId("status").textContent = `${Math.round(performance.now() - started)} ms`;
    show({ ...paper, rows: answer }, 0);
  } catch {
    warn("The server did not answer. Is gofast serve still running?");
  }
};

byId("form").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
