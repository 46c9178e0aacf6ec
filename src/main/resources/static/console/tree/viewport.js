const MARGIN = 28;
const LEAST_SCALE = 0.002;
const MOST_SCALE = 2.5;
const DRAG_PIXELS = 4;

/** Below this scale text is left out. A tree is then squeezed only across, so that it does not shrink to a line. */
const FAR_SCALE = 0.3;

/** Pans and zooms a group inside an SVG element, by mouse, wheel and touch. */
export class Viewport {
  /** Whether the user has chosen what is in view, so that nothing else may move it. */
  isUsers = false;
  wasDragged = false;
  /** The size of what is shown. */
  drawing = { width: 1, height: 1 };
  scale = 1;
  #scaleX = 1;
  #scaleY = 1;
  #x = 0;
  #y = 0;
  #size = null;
  #mostScale;
  #farScale;
  #onMove;
  #frame;
  #content;
  #pointers = new Map();

  /** With a `farScale` of 0 the drawing always keeps its proportions. */
  constructor(frame, content, onMove, { mostScale = MOST_SCALE, farScale = FAR_SCALE } = {}) {
    this.#mostScale = mostScale;
    this.#farScale = farScale;
    this.#onMove = onMove;
    this.#frame = frame;
    this.#content = content;
    frame.addEventListener('wheel', event => this.#wheel(event), { passive: false });
    frame.addEventListener('pointerdown', event => {
      this.wasDragged = false;
      this.#pointers.set(event.pointerId, this.#at(event));
    });
    frame.addEventListener('pointermove', event => this.#drag(event));
    for (const type of ['pointerup', 'pointercancel', 'pointerleave']) {
      frame.addEventListener(type, event => this.#pointers.delete(event.pointerId));
    }
  }

  /** Takes note of the frame's size. Asking for it at every move would make the browser lay the page out each time. */
  measure() {
    this.#size = this.#frame.getBoundingClientRect();
  }

  scaleToFit({ width, height }) {
    return Math.min((this.#size.width - 2 * MARGIN) / width, (this.#size.height - 2 * MARGIN) / height);
  }

  /** Shows the drawing at a scale. Where it does not fit, it is moved towards the box `focus` without leaving a gap. */
  show(scale, focus) {
    const place = (room, size, middle) =>
      size <= room - 2 * MARGIN + 1
        ? (room - size) / 2
        : Math.min(MARGIN, Math.max(room - MARGIN - size, room / 2 - middle));
    this.#rescale(scale);
    this.#move(
      place(this.#size.width, this.drawing.width * this.#scaleX, (focus.x + focus.width / 2) * this.#scaleX),
      place(this.#size.height, this.drawing.height * this.#scaleY, (focus.y + focus.height / 2) * this.#scaleY),
    );
  }

  /** Whether a box of the drawing lies wholly in the frame, or within `slack` pixels around it. */
  contains({ x, y, width, height }, slack = 0) {
    const [left, top] = [this.#x + x * this.#scaleX, this.#y + y * this.#scaleY];
    return (
      left >= -slack &&
      left + width * this.#scaleX <= this.#size.width + slack &&
      top >= -slack &&
      top + height * this.#scaleY <= this.#size.height + slack
    );
  }

  /** Moves the view by a distance in the drawing. */
  shift(dx, dy) {
    this.#move(this.#x - dx * this.#scaleX, this.#y - dy * this.#scaleY);
  }

  zoom(factor, around = { x: this.#size.width / 2, y: this.#size.height / 2 }) {
    const [x, y] = [(around.x - this.#x) / this.#scaleX, (around.y - this.#y) / this.#scaleY];
    this.isUsers = true;
    const least = Math.min(this.scale, this.#farScale || Infinity, this.scaleToFit(this.drawing));
    this.#rescale(Math.max(this.scale * factor, least));
    this.#move(around.x - x * this.#scaleX, around.y - y * this.#scaleY);
  }

  #rescale(wanted) {
    const scale = Math.min(this.#mostScale, Math.max(LEAST_SCALE, wanted));
    const stretched = (room, size) =>
      Math.max(scale, Math.min((room - 2 * MARGIN) / size, this.#farScale ** 2 / scale, 1));
    this.scale = scale;
    this.#scaleX = stretched(this.#size.width, this.drawing.width);
    this.#scaleY = stretched(this.#size.height, this.drawing.height);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20);
    // A pinch on a touchpad arrives as a wheel with Ctrl, in small steps.
    this.zoom(Math.exp(-Math.max(-60, Math.min(60, pixels)) * (event.ctrlKey ? 0.01 : 0.003)), this.#at(event));
  }

  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    const to = from && this.#at(event);
    if (!from || (!this.wasDragged && distance(from, to) < DRAG_PIXELS)) {
      return;
    }
    this.wasDragged = true;
    this.isUsers = true;
    this.#frame.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers.values()].find(point => point !== to);
    if (other) {
      this.zoom(distance(to, other) / Math.max(1, distance(from, other)), other);
    } else {
      this.#move(this.#x + to.x - from.x, this.#y + to.y - from.y);
    }
  }

  #move(x, y) {
    [this.#x, this.#y] = [x, y];
    this.#content.setAttribute('transform', `translate(${x} ${y}) scale(${this.#scaleX} ${this.#scaleY})`);
    this.#frame.classList.toggle('far', this.scale < this.#farScale);
    this.#onMove();
  }

  #at({ clientX, clientY }) {
    const frame = this.#frame.getBoundingClientRect();
    return { x: clientX - frame.x, y: clientY - frame.y };
  }
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
