// The filters beside the gallery, and its taxa as a tree, each with its count.
"use strict";

const sidebar = {
  MAIN_GROUPS: 6,

  show(passing) {
    const focused = document.activeElement.dataset?.key;
    $("shows").replaceChildren(...this.shows());
    $("tree").replaceChildren(...this.branches(this.count(passing), "", 0));
    if (focused) [...document.querySelectorAll("#sidebar button")].find((button) => button.dataset.key === focused)?.focus();
  },

  entry(key, isChosen, change, label, count, depth = 0) {
    const button = element("button.entry", { ariaPressed: isChosen, onclick: () => gallery.change(change) },
      element("span", ...label), element("span.count", numeral(count)));
    button.dataset.key = key;
    button.style.setProperty("--depth", depth);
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

  // The largest come first. The way to the chosen taxon is open, and each phylum shows its main
  // groups. Choosing a taxon again goes back up.
  branches(children, above, depth) {
    const chosen = filters.state.taxon;
    const isOpen = (path) => !path || `${chosen}${BELOW}`.startsWith(path + BELOW);
    const below = [...(children.get(above)?.values() ?? [])].sort((a, b) => b.count - a.count || compareText(a.taxon.name, b.taxon.name));
    const shown = isOpen(above) ? below : below.slice(0, depth === 1 ? this.MAIN_GROUPS : 0);
    const entries = shown.flatMap(({ taxon, count }) => {
      const change = { taxon: taxon.path !== chosen ? taxon.path : depth > 1 ? taxon.above : "" };
      const label = [taxon.label(), element("small", taxon.english)];
      return [this.entry(taxon.path, taxon.path === chosen, change, label, count, depth), ...this.branches(children, taxon.path, depth + 1)];
    });
    const others = below.slice(shown.length).reduce((sum, { count }) => sum + count, 0);
    if (others && shown.length) entries.push(this.entry(`${above}…`, false, { taxon: above }, [element("small", "Others…")], others, depth));
    return entries;
  },
};
