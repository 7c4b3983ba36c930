const dialog = document.querySelector("dialog");
const frame = dialog.querySelector("div");

for (const link of document.querySelectorAll("a.enlarge")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The page's own picture comes first, so that this works where the page was sent on alone.
    const picture = link.querySelector("img").cloneNode();
    frame.className = link.closest("figure").className;
    if (frame.className === "list") {
      const large = Object.assign(new Image(), { alt: picture.alt, src: link.href });
      large.addEventListener("load", () => picture.replaceWith(large));
    }
    frame.replaceChildren(picture);
    dialog.querySelector("p").textContent = link.title;
    dialog.showModal();
  });
}
dialog.addEventListener("click", () => dialog.close());

const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
  }
});
document.querySelectorAll(".scroll").forEach((table) => overflows.observe(table));
