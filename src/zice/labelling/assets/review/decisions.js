// Decisions, kept in the browser by each scan's content, so they outlive a rebuilt page.
"use strict";

const FORMAT = 1;
const keyOf = (scan) => `zice:${FORMAT}:${scan.id}`;

function decisionOn(scan) {
  return JSON.parse(localStorage.getItem(keyOf(scan)));
}

function storeDecision(scan, decision) {
  if (decision) localStorage.setItem(keyOf(scan), JSON.stringify(decision));
  else localStorage.removeItem(keyOf(scan));
}

function csvCell(value) {
  // The apostrophe keeps a spreadsheet from running the text as a formula.
  const text = String(value ?? "").replace(/^(?='*[=+\-@\t\r])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function exportDecisions(scans) {
  const rows = [["file", "name", "rank", "decision", "identified_by", "date", "scan", "format"]];
  for (const scan of scans) {
    const made = decisionOn(scan);
    if (made) rows.push([scan.file, made.name, made.rank, made.kind, made.by, made.date, scan.scan, FORMAT]);
  }
  const text = rows.map((row) => row.map(csvCell).join(",") + "\r\n").join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = "decisions.csv";
  link.click();
}
