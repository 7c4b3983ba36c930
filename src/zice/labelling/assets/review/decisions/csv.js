// CSV as the page writes it, and as spreadsheets save it again.
"use strict";

// A fault in a file, which the person who chose it can mend.
class FileProblem extends Error {}

const csv = {
  write(rows) {
    // The apostrophe keeps a spreadsheet from running the text as a formula.
    const cell = (text) => `"${text.replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
    // Without the byte order mark, Excel misreads accents.
    return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
  },

  decode(bytes) {
    const starts = (...first) => first.every((byte, at) => bytes[at] === byte);
    if (starts(0x50, 0x4b) || starts(0xd0, 0xcf)) throw new FileProblem("it is a workbook. Save it as CSV");
    const encoding = starts(0xff, 0xfe) ? "utf-16le" : starts(0xfe, 0xff) ? "utf-16be" : "utf-8";
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      return new TextDecoder("windows-1252").decode(bytes);
    }
  },

  *split(text, separator) {
    const cells = new RegExp(`(?: *"((?:[^"]+(?="|$)|"")*)" *|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "y");
    for (let row = []; cells.lastIndex < text.length || row.length;) {
      const [, quoted, bare, end] = cells.exec(text);
      if (separator !== "\t" && bare?.trimStart().startsWith('"')) row.isMisquoted = true;
      row.push((quoted?.replaceAll('""', '"') ?? bare).trim().replace(/^'(?='*[=+\-@])/, ""));
      if (end === separator) continue;
      yield row;
      row = [];
    }
  },

  // The rows below the first that `isHeader`, each with its number in a spreadsheet as `row`.
  // Files may have been joined, so a later header takes over.
  read(bytes, isHeader) {
    const text = this.decode(bytes).replaceAll("\ufeff", "");
    const names = (cells) => cells.map((cell) => cell.toLowerCase().replace(/\s+/g, "_"));
    const separator = [..."\t;,"].find((each) => [...this.split(text.slice(0, 10000), each)].some((cells) => isHeader(names(cells))));
    if (!separator) throw new FileProblem("it has no header row with `name` and `decision`, so it is no export of this page");
    const table = [];
    let [header, row] = [null, 0];
    for (const cells of this.split(text, separator)) {
      row += 1;
      if (isHeader(names(cells))) header = names(cells);
      else if (header && cells.some(Boolean)) {
        if (cells.isMisquoted) throw new FileProblem(`row ${row} has a quotation mark that is unclosed or inside a cell`);
        if (cells.slice(header.length).some(Boolean)) throw new FileProblem(`row ${row} has more cells than the header`);
        table.push({ ...Object.fromEntries(header.map((name, at) => [name, cells[at] ?? ""])), row });
      }
    }
    return table;
  },
};
