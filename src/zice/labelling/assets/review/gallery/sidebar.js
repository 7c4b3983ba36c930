// The filters beside the gallery, and its taxa as a tree, each with its count.
"use strict";

const sidebar = {
  show(passing) {
    const focused = document.activeElement.dataset?.key;
    $("shows").replaceChildren(...this.shows());
    $("tree").replaceChildren(...this.branches(this.count(passing), "", 0));
    if (focused) [...document.querySelectorAll("#sidebar button")].find((button) => button.dataset.key === focused)?.focus();
  },

  entry(key, isChosen, change, label, count) {
    const button = element("button.entry", { ariaPressed: isChosen, onclick: () => gallery.change(change) },
      element("span", ...label), element("span.count", numeral(count)));
    button.dataset.key = key;
    return button;
  },

  // A filter that would show nothing is left out.
  shows() {
    return Object.entries(SHOWS).flatMap(([show, [label, passes]]) => {
      const [count, isChosen] = [cards.all.filter(passes).length, show === filters.state.show];
      return count || isChosen || show === "undecided" ? [this.entry(show, isChosen, { show, taxon: "" }, [label], count)] : [];
    });
  },

  // For each path, a map from the paths just below it to their taxa and counts.
  count(passing) {
    const own = new Map();
    for (const { taxon } of passing) if (taxon) own.set(taxon, (own.get(taxon) ?? 0) + 1);
    const children = new Map();
    for (const [finest, count] of own) {
      for (const taxon of finest.lineage) {
        if (!children.has(taxon.above)) children.set(taxon.above, new Map());
        const siblings = children.get(taxon.above);
        siblings.set(taxon.path, { taxon, count: count + (siblings.get(taxon.path)?.count ?? 0) });
      }
    }
    return children;
  },

  // Phyla are always open, and so is the way to the chosen taxon. Choosing it again goes back up.
  branches(children, above, depth) {
    const chosen = filters.state.taxon;
    const below = [...(children.get(above)?.values() ?? [])].sort((a, b) => compareText(a.taxon.name, b.taxon.name));
    return below.flatMap(({ taxon, count }) => {
      const isChosen = taxon.path === chosen;
      const change = { taxon: isChosen ? (depth > 1 ? taxon.above : "") : taxon.path };
      const entry = this.entry(taxon.path, isChosen, change, [taxon.label(), element("small", taxon.english)], count);
      entry.style.setProperty("--depth", depth);
      const isOpen = !depth || isChosen || chosen.startsWith(taxon.path + BELOW);
      return [entry, ...(isOpen ? this.branches(children, taxon.path, depth + 1) : [])];
    });
  },
};
