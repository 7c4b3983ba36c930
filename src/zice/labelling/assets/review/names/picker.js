// A box in which a name is typed, with its results below.
"use strict";

// A button for a taxon, with all that tells it from its homonyms.
function taxonButton(taxon, { key = "", figure = "", note = "", isBrief = true, onclick }) {
  const lineage = (taxon.parent?.lineage ?? []).filter((each) => each.level < LEVEL.genus).slice(isBrief ? -2 : 0);
  const details = [note, [taxon.english, lineage.map((each) => each.name).join(" › ")].filter(Boolean).join(" · ")].filter(Boolean);
  return element("button.choice", { title: [taxon.name, ...details].join("\n"), onclick: singleClick(onclick) },
    element("kbd", key),
    element("span.name", taxon.label(), taxon.rank !== "species" && element("span.rank", ` ${taxon.rank}`)),
    element("span.figure", figure),
    ...details.map((detail) => element("small", detail)));
}

class Picker {
  // `suggest` gives the taxa to offer while nothing is typed.
  constructor(input, list, pick, suggest = () => []) {
    Object.assign(this, { input, list, pick, suggest });
    input.oninput = input.onfocus = () => this.update();
    input.onkeydown = (event) => this.press(event);
    // The box keeps the focus, so that the list does not close under the pointer.
    list.onmousedown = (event) => event.preventDefault();
  }

  clear() {
    this.input.value = "";
    this.input.blur();
    this.list.replaceChildren();
  }

  update() {
    const typed = this.input.value.trim();
    const found = nameSearch.find(typed);
    const results = found?.results ?? (typed ? [] : this.suggest().map((taxon) => ({ taxon })));
    this.buttons = results.map(({ taxon, oldName }, number) => Object.assign(
      taxonButton(taxon, { note: oldName && `Today's name for ${oldName}`, isBrief: false, onclick: () => this.pick(taxon) }),
      { id: `${this.list.id}-${number}`, role: "option", tabIndex: -1 }));
    this.list.replaceChildren(element("p.hint", { role: "status" }, this.hint(typed, found)), ...this.buttons);
    this.list.scrollTop = 0;
    this.choose(found?.isClear ? 0 : -1);
  }

  hint(typed, found) {
    if (!found) return this.buttons.length ? "Type a name, or take a group of the first guess." : "Type a name at any rank.";
    if (found.isGuess) return `No name matches “${typed}”.${found.results.length ? " These are close:" : ""}`;
    return found.isClear ? "Enter takes the marked name." : "Several names fit. Choose with ↓ and Enter.";
  }

  choose(number) {
    this.chosen = number;
    this.buttons.forEach((button, each) => { button.ariaSelected = each === number; });
    this.buttons[number]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", this.buttons[number]?.id ?? "");
  }

  press(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) this.choose(clamp(this.chosen + step, 0, this.buttons.length - 1));
    else if (event.key === "Enter") event.repeat || this.buttons[this.chosen]?.click();
    else return;
    event.preventDefault();
  }
}
