// What is said of a figure: by people, by the model, and in the library's record.
"use strict";

const answers = {
  show(card) {
    this.decisions(card);
    this.choices(card);
    this.record(card.scan);
    const isPage = card.kind === "page";
    for (const id of ["not-animal", "unidentifiable", "drop", "redraw"]) $(id).disabled = isPage;
    $("wrong").disabled = !card.safe;
    $("more").disabled = card.kind !== "found";
  },

  decisions(card) {
    const headline = { undecided: "Not decided yet", skipped: "Skipped", conflict: "In conflict: your decision settles it" };
    $("decision").className = card.status;
    const line = (act) => {
      const who = `${act.identified_by || "no name given"}, ${act.date}${card.onOtherBox.includes(act) ? ", on another box" : ""}`;
      const undo = curator.owns(act) && element("button.plain", { onclick: singleClick(() => deciding.undo([[card, act]])) }, "Take back");
      // In a conflict, one side can be joined with a click.
      const agree = card.status === "conflict" && element("button.plain", { onclick: singleClick(() => figureView.decide(act.decision, standing.taxon(act))) }, "Agree");
      const what = isNaming(act) ? standing.taxon(act).label() : standing.describe(act);
      return element("p", element("span", element("b", what), element("small", who)), agree || undo);
    };
    $("decision").replaceChildren(
      ...(headline[card.status] ? [element("p", headline[card.status])] : []),
      ...card.opinions.map(line),
      ...format1.unplacedOn(card.scan).map((act) => element("p", element("small", `Once named as a whole scan: ${act.name}`))));
    const earlier = card.live.filter((act) => !card.opinions.includes(act)).reverse();
    $("history").parentElement.hidden = !earlier.length;
    $("history").replaceChildren(...earlier.map((act) => element("li", standing.describe(act), element("small", ` ${act.identified_by}, ${act.date}`))));
  },

  choices(card) {
    const accept = (taxon) => () => figureView.decide("accepted", taxon);
    $("safe").replaceChildren(card.safe
      ? taxonButton(card.safe.taxon, { key: "⏎", figure: percent(card.safe.probability), onclick: () => figureView.acceptSafe() })
      : element("p.none", this.whyNone(card)));
    const meant = taxa.at(card.captionSpecies ?? null);
    const caption = card.caption ?? "";
    $("caption").parentElement.hidden = !caption && !meant;
    $("caption").replaceChildren(meant
      ? taxonButton(meant, { key: "0", note: caption && caption !== meant.name && `Captioned ${caption}`, onclick: accept(meant) })
      : element("button.plain", { title: "Search for this name", onclick: () => figureView.search(caption) }, element("i.latin", caption)));
    $("shortlist").parentElement.hidden = !card.shortlist.length;
    $("shortlist").replaceChildren(...card.shortlist.map(([row, probability], number) => taxonButton(taxa.at(row), {
      key: number < 9 ? String(number + 1) : "", figure: percent(probability), onclick: accept(taxa.at(row)),
    })));
  },

  whyNone(card) {
    if (card.kind === "page") return "No figure was found on this scan. If it has one, press Add box.";
    if (card.kind === "drawn") return "The model has not seen this box. Type a name for it.";
    return card.withheld ? `None: ${card.withheld}.` : "None.";
  },

  record({ record }) {
    const cells = Object.entries(record).flatMap(([column, value]) =>
      [element("dt", column.replaceAll("_", " ")), element("dd", isWebAddress(value) ? link(new URL(value).host, value) : value)]);
    $("record").parentElement.hidden = !cells.length;
    $("record").replaceChildren(...cells);
  },
};
