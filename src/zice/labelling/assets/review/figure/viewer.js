// A picture that can be moved and enlarged by mouse, touch and keys, with boxes drawn on it.
"use strict";

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

const placed = ([x, y, width, height]) => ({ x, y, width, height });

// The box around what `matrix` makes of a box.
function mapBox(matrix, [x, y, width, height]) {
  const [a, b] = [{ x, y }, { x: x + width, y: y + height }].map((point) => matrix.transformPoint(point));
  return [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
}

class Viewer {
  static MARGIN = 14;
  static MAX_SCALE = 12;

  constructor(frame) {
    this.frame = frame;
    this.pictures = shape("g", {});
    this.marks = shape("g", {});
    this.stage = shape("g", {});
    this.stage.append(this.pictures, this.marks);
    frame.append(this.stage);
    this.pointers = new Map();
    this.matrix = new DOMMatrix(); // from the picture's own pixels to the frame's
    this.tool = null; // takes over one pointer: { down, move, up }
    frame.onpointerdown = (event) => this.press(event);
    frame.onpointermove = (event) => this.move(event);
    frame.onpointerup = frame.onpointercancel = (event) => this.release(event);
    frame.ondblclick = (event) => this.zoom(2.5, this.point(event));
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      this.zoom(Math.exp(-pixels / 400), this.point(event));
    }, { passive: false });
    new ResizeObserver(() => this.target && this.resize()).observe(frame.parentElement);
  }

  clear() {
    this.pictures.replaceChildren();
    this.marks.replaceChildren();
  }

  // `layers` are pairs of an address and a box. Resolves to whether the first can be seen.
  show(size, layers) {
    this.size = size;
    const images = layers.map(([href, box]) => shape("image", { href, ...placed(box), preserveAspectRatio: "none" }));
    this.clear();
    this.pictures.append(...images);
    return new Promise((resolve) => {
      images[0].onload = () => resolve(true);
      images[0].onerror = () => resolve(false);
    });
  }

  // A mark that pales all but one box.
  veil(box) {
    const outline = ([x, y, width, height]) => `M${x} ${y}h${width}v${height}h${-width}z`;
    return shape("path", { class: "veil", d: outline([0, 0, ...this.size]) + outline(box) });
  }

  get area() {
    return this.frame.getBoundingClientRect();
  }

  scaleFor(box) {
    const [, , across, down] = mapBox(new DOMMatrix().rotate(this.rotation), box);
    return Math.max(Math.min((this.area.width - 2 * Viewer.MARGIN) / across, (this.area.height - 2 * Viewer.MARGIN) / down), 1e-4);
  }

  fit(box, rotation) {
    Object.assign(this, { target: box, rotation, isMoved: false });
    const [x, y, width, height] = box;
    this.set(new DOMMatrix().translate(this.area.width / 2, this.area.height / 2)
      .scale(this.scaleFor(box)).rotate(rotation).translate(-x - width / 2, -y - height / 2));
  }

  // What a person has brought to the middle of the frame stays there, at its size.
  resize() {
    if (this.isMoved) this.pan(this.area.width / 2 - this.middle.x, this.area.height / 2 - this.middle.y);
    else this.fit(this.target, this.rotation);
  }

  set(matrix) {
    // Some of the picture always stays in the middle of the frame.
    const [x, y, width, height] = mapBox(matrix, [0, 0, ...this.size]);
    const middle = this.middle = { x: this.area.width / 2, y: this.area.height / 2 };
    this.matrix = new DOMMatrix().translate(middle.x - clamp(middle.x, x, x + width), middle.y - clamp(middle.y, y, y + height)).multiply(matrix);
    this.stage.setAttribute("transform", this.matrix.toString());
  }

  pan(across, down) {
    this.isMoved = true;
    this.set(new DOMMatrix().translate(across, down).multiply(this.matrix));
  }

  zoom(factor, { x, y } = { x: this.area.width / 2, y: this.area.height / 2 }) {
    if (!this.target) return;
    this.isMoved = true;
    const scale = Math.hypot(this.matrix.a, this.matrix.b);
    const most = Math.max(Viewer.MAX_SCALE, this.scaleFor(this.target));
    const by = clamp(scale * factor, this.scaleFor([0, 0, ...this.size]), most) / scale;
    this.set(new DOMMatrix().translate(x, y).scale(by).translate(-x, -y).multiply(this.matrix));
  }

  point(event) {
    return { x: event.clientX - this.area.left, y: event.clientY - this.area.top };
  }

  press(event) {
    if (event.button || !this.target) return;
    this.pointers.set(event.pointerId, this.point(event));
    this.frame.setPointerCapture(event.pointerId);
    this.gesture = this.pointers.size === 1 ? { target: event.target, travel: 0 } : null;
    if (this.gesture) this.tool?.down(this.point(event));
  }

  move(event) {
    const [last, now] = [this.pointers.get(event.pointerId), this.point(event)];
    if (!last) return;
    this.pointers.set(event.pointerId, now);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (this.gesture) this.gesture.travel += distance(last, now);
    if (this.tool && this.gesture) return this.tool.move(now);
    const other = [...this.pointers.values()].find((point) => point !== now);
    if (other) this.zoom(distance(now, other) / (distance(last, other) || 1), other);
    else this.pan(now.x - last.x, now.y - last.y);
  }

  release(event) {
    const { gesture } = this;
    this.gesture = null;
    if (!this.pointers.delete(event.pointerId) || !gesture || event.type !== "pointerup") return;
    if (gesture.travel < 6) gesture.target.ontap?.();
    else this.tool?.up();
  }
}
