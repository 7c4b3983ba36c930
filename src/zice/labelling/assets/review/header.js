// The bar at the top: progress, undo, the curator's name, and what is not yet exported.
"use strict";

const header = {
  show() {
    const figures = cards.all.filter(isFigure);
    const decided = figures.filter((card) => card.current).length;
    $("progress").textContent = `${numeral(decided)} of ${numeral(figures.length)} decided`;
    Object.assign($("meter"), { max: figures.length || 1, value: decided });
    $("who").textContent = curator.name || "Your name";
    const unexported = exporting.countNew();
    $("unexported").textContent = unexported ? `${numeral(unexported)} not exported` : "";
    $("export").classList.toggle("primary", unexported > 0);
    const latest = deciding.latest();
    $("undo").disabled = !latest.length;
    $("undo-what").textContent = this.describe(latest);
  },

  describe(pairs) {
    return pairs.length > 1 ? counted(pairs.length, "decision") : pairs.map(([, act]) => standing.describe(act)).join("");
  },

  // Undo takes back the last thing done, and shows the figure that it was done to.
  undo() {
    const latest = deciding.latest();
    if (!latest.length) return;
    const [[card]] = latest;
    deciding.undo(latest);
    if (!figureView.card) grid.point(card);
    else if (latest.length > 1) figureView.close();
    else if (card.isPresent) figureView.visit(card);
    say(`Undone: ${this.describe(latest)}${latest.length > 1 ? "" : `, on ${card.title}`}.`);
  },
};
