
"use strict";
// What both pages draw: a document with its evidence marked, and its codes. Data only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function link(address, text, className = "") {
  if (!address) return element("span", { className }, text);
  return element("a", { href: address, target: "_blank", rel: "noopener", className }, text);
}

// A short number is more likely a row's or a file's number than one of PubMed's first few thousand ids.
const pubmed = (id) => (/^[1-9]\d{4,8}$/.test(id) ? `https://pubmed.ncbi.nlm.nih.gov/${id}/` : null);
const listed = (text) => (text ? text.split("; ") : []);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function warn(message) {
  Object.assign(byId("alert"), { textContent: message, hidden: !message });
}

// The stretches to mark: every row's matched phrase, and the chosen row's sentence and weightiest words.
function evidence(text, rows, chosen) {
  const spans = [];
  rows.forEach(({ reasons = {} }, row) => {
    if (reasons.end) spans.push({ start: reasons.start, end: reasons.end, kind: row === chosen ? "match chosen" : "match", row });
  });
  const reasons = rows[chosen]?.reasons ?? {};
  if (reasons.sentence_end) spans.push({ start: reasons.sentence_start, end: reasons.sentence_end, kind: "sentence" });
  const shared = reasons.end ? "" : reasons.matched;
  const words = new Set(`${reasons.words ?? ""} ${shared ?? ""}`.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu));
  let start = 0;
  text.split(/([\p{L}\p{M}\p{N}]+)/u).forEach((piece) => {
    const end = start + [...piece].length;
    if (words.has(piece.toLowerCase())) spans.push({ start, end, kind: "word" });
    start = end;
  });
  return spans;
}

// Offsets count code points in the title, a newline and the abstract, as they do everywhere in gofast.
function drawText({ title = "", abstract = "", rows }, chosen, choose) {
  const text = title && abstract ? `${title}\n${abstract}` : title || abstract;
  const characters = [...text];
  const spans = evidence(text, rows, chosen);
  const marked = (from, to) => {
    const inner = spans.flatMap(({ start, end }) => [start, end]).filter((cut) => cut > from && cut < to);
    const cuts = [...new Set([from, to, ...inner])].sort((a, b) => a - b);
    const pieces = document.createDocumentFragment();
    cuts.slice(1).forEach((end, index) => {
      const piece = characters.slice(cuts[index], end).join("");
      const over = spans.filter((span) => span.start < end && span.end > cuts[index]);
      if (!over.length) return pieces.append(piece);
      const mark = element("mark", { className: over.map((span) => span.kind).join(" ") }, piece);
      const match = over.find((span) => "row" in span);
      if (match) Object.assign(mark, { title: rows[match.row].name, onclick: () => choose(match.row) });
      pieces.append(mark);
    });
    return pieces;
  };
  byId("title").replaceChildren(marked(0, [...title].length));
  byId("abstract").replaceChildren(marked(characters.length - [...abstract].length, characters.length));
  document.querySelector("mark.chosen")?.scrollIntoView({ block: "nearest" });
}

function drawReasons({ matched, end, words, similar }) {
  const list = element("dl", { className: "reasons" });
  const add = (name, ...values) => list.append(element("dt", {}, name), element("dd", {}, ...values));
  if (matched) add(end ? "Matched" : "Term's words", `“${matched}”`);
  if (words) add("Words", listed(words).join(", "));
  if (similar) add("Similar papers", ...listed(similar).flatMap((id) => [", ", link(pubmed(id), id)]).slice(1));
  return list;
}

// Draws the document and its codes, and returns the codes' list items.
function draw(paper, chosen, choose) {
  drawText(paper, chosen, choose);
  const items = paper.rows.map((row, index) =>
    element(
      "li",
      { className: row.assigned ? "assigned" : "", ariaCurrent: String(index === chosen) },
      element("span", { className: "score", title: row.assigned ? "At or over the threshold" : "" }, row.score?.toFixed(2) ?? "–"),
      element(
        "div",
        { className: "term" },
        element("span", { className: "name" }, row.name || row.code),
        " ",
        link(row.link, row.code, "code"),
      ),
      drawReasons(row.reasons ?? {}),
    ),
  );
  items.forEach((item, index) => {
    item.onclick = ({ target }) => index !== chosen && !target.closest("a, button") && choose(index);
  });
  byId("codes").replaceChildren(...items);
  return items;
}
