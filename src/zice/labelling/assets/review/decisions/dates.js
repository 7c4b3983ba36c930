// Turn dates and times back into ISO form after a spreadsheet has saved them in its own.
"use strict";

const dates = {
  MONTHS: "jan feb mar apr may jun jul aug sep oct nov dec".split(" "),
  CLOCK: /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? *([ap]m)? *(?:Z|UTC|\+00:?00)?$/i,
  SERIAL: /^\d{5}([.,]\d+)?$/,
  DAY: 86_400_000,

  day(year, month, day) {
    const date = new Date(Date.UTC(year < 100 ? 2000 + Number(year) : year, month - 1, day));
    return date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day) ? date.getTime() : NaN;
  },

  // What a cell could mean, in milliseconds, by the order in which it then has day and month.
  readings(cell) {
    if (this.SERIAL.test(cell)) return { clear: Date.UTC(1899, 11, 30) + Math.round(cell.replace(",", ".") * this.DAY) };
    const text = cell.replace(this.CLOCK, "");
    const [a, b, c, ...more] = text.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
    if (!c || more.length) return {};
    const named = (word) => this.MONTHS.indexOf(word.slice(0, 3)) + 1;
    let days = { dayFirst: this.day(c, b, a), monthFirst: this.day(c, a, b) };
    if (/^\d{4}$/.test(a)) days = { clear: this.day(a, b, c) };
    else if (named(a) || named(b)) days = { clear: this.day(c, named(a) || named(b), named(a) ? b : a) };
    else if (text.includes(".")) days = { clear: days.dayFirst };
    const [, hour = 0, minute = 0, second = "0", half] = cell.match(this.CLOCK) ?? [];
    const hours = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    const clock = Math.round(1000 * (3600 * hours + 60 * minute + Number(second.replace(",", "."))));
    return Object.fromEntries(Object.entries(days).filter(([, day]) => day).map(([order, day]) => [order, day + clock]));
  },

  // Mend `date` and `time` in each row. One 13/03/2027 settles what 01/03/2027 means, and so does
  // the row's own time.
  mend(rows) {
    const cells = new Set(rows.flatMap((row) => [row.date, row.time]).filter(Boolean));
    const readings = new Map([...cells].map((cell) => [cell, this.readings(cell)]));
    const orders = new Set([...readings.values()].map(Object.keys).filter((found) => found.length === 1).flat());
    const read = (row, column) => {
      const all = Object.entries(readings.get(row[column]));
      const near = all.filter(([, time]) => Math.abs(time - Date.parse(row.time)) < 2 * this.DAY && column === "date");
      const fitting = [near, all.filter(([order]) => orders.has(order)), all].find((found) => found.length) ?? [];
      const times = [...new Set(fitting.map(([, time]) => new Date(time).toISOString()))];
      if (times.length === 1) return times[0];
      const problem = times.length ? `could be ${times.map((time) => time.slice(0, 10)).join(" or ")}` : "cannot be read";
      throw new FileProblem(`the ${column} “${row[column]}” in row ${row.row} ${problem}. Write dates as YYYY-MM-DD`);
    };
    for (const row of rows) {
      row.time &&= read(row, "time");
      row.date &&= read(row, "date").slice(0, 10);
    }
  },
};
