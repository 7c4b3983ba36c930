// The keyboard. No letter is a command: letters always go into the search box, so a name that is
// typed in the wrong place decides nothing. Nor does a key that is held down.
"use strict";

const keys = {
  ARROWS: { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] },
  REPEATING: /^(Arrow|[-+]$)/,

  // A button names its key in `data-keys`, so the two cannot differ.
  button(key) {
    const buttons = document.querySelectorAll(`button[data-keys~="${CSS.escape(key)}"]`);
    const button = [...buttons].find((each) => each.offsetParent);
    return button && (() => button.click());
  },

  whileDrawing({ key, shiftKey }) {
    if (key in this.ARROWS) return () => drawing.nudge(...this.ARROWS[key], shiftKey);
    if ("+-".includes(key)) return this.button(key);
    return { Enter: () => drawing.finish(), Escape: () => picture.frame() }[key];
  },

  onFigure({ key, shiftKey }) {
    const { card } = figureView;
    // Enter is meant for a name that is half typed, and not for the safe answer.
    if (key === "Enter" && $("search").value) return () => $("search").focus();
    if (key in this.ARROWS && shiftKey) return () => picture.viewer.pan(...this.ARROWS[key].map((step) => -60 * step));
    if (/^[1-9]$/.test(key)) return () => figureView.acceptRow(card.shortlist[key - 1]?.[0]);
    return {
      Enter: () => figureView.acceptSafe(),
      0: () => figureView.acceptRow(card.captionSpecies),
      Escape: () => (compare.shown ? compare.open(null) : figureView.close()),
    }[key];
  },

  inGallery({ key, shiftKey }) {
    const cursor = gallery.cards.includes(grid.cursor) ? grid.cursor : undefined;
    if (key in this.ARROWS) {
      return () => {
        $("grid").focus();
        grid.moveCursor(...this.ARROWS[key]);
        if (shiftKey) selection.extend(cursor, grid.cursor);
      };
    }
    return {
      " ": () => cursor && selection.toggle([cursor]),
      Enter: () => (selection.cards.size ? $("bulk-accept").click() : gallery.review(cursor)),
      Escape: () => selection.keep([]),
      "~": () => gallery.showLike(cursor),
    }[key];
  },

  inBox({ key, target }) {
    if (target === $("search") && key === "Escape") return () => figureView.picker.clear();
    if (target === $("find") && ["Enter", "ArrowDown", "Escape"].includes(key)) return () => $("grid").focus();
    return undefined;
  },

  actionFor(event) {
    const { key, target } = event;
    if (target.matches("input, select")) return this.inBox(event);
    if ((event.ctrlKey || event.metaKey) && !event.altKey) {
      const id = !event.shiftKey && { z: "undo", a: !figureView.card && "select-all" }[key.toLowerCase()];
      return id && (() => $(id).click());
    }
    if (event.altKey && key.length > 1) return undefined; // the browser's own, such as going back
    if (["Enter", " "].includes(key) && target.matches("button, a, summary")) return undefined;
    if (drawing.isActive) return this.whileDrawing(event);
    return (figureView.card ? this.onFigure(event) : this.inGallery(event)) ?? this.button(key === " " ? "Space" : key);
  },

  press(event) {
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (document.querySelector("dialog[open]") || event.defaultPrevented) return;
    const action = this.actionFor(event);
    if (action) {
      event.preventDefault();
      if (!event.repeat || this.REPEATING.test(event.key)) action();
    } else if (this.startsTyping(event)) {
      this.focusBox();
    }
  },

  focusBox() {
    if (!figureView.card && selection.cards.size) return selection.askName();
    drawing.stop();
    const box = figureView.card ? $("search") : $("find");
    box.focus();
    box.select();
  },

  startsTyping({ key, target, ctrlKey, metaKey }) {
    const isText = ctrlKey || metaKey ? key === "v" : /^(\p{L}|Dead|Process)$/u.test(key);
    return isText && !target.matches("input, select");
  },
};
