const MARGIN = 28;
const LEAST_SCALE = 0.02;
const MOST_SCALE = 2.5;
const DRAG_PIXELS = 4;

/** Pans and zooms a group inside an SVG element, by mouse, wheel and touch. */
export class Viewport {
  /** Whether the user has chosen what is in view, so that nothing else may move it. */
  isUsers = false;
  wasDragged = false;
  scale = 1;
  #x = 0;
  #y = 0;
  #frame;
  #content;
  #pointers = new Map();

  constructor(frame, content) {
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

  scaleToFit({ width, height }) {
    const frame = this.#frame.getBoundingClientRect();
    return Math.min((frame.width - 2 * MARGIN) / width, (frame.height - 2 * MARGIN) / height);
  }

  /** Shows a drawing at a scale. Where it does not fit, it is moved towards the box `focus` without leaving a gap. */
  show(drawing, scale, focus) {
    const frame = this.#frame.getBoundingClientRect();
    this.scale = Math.max(LEAST_SCALE, scale);
    const place = (room, size, middle) => (size * this.scale <= room - 2 * MARGIN + 1
      ? (room - size * this.scale) / 2
      : Math.min(MARGIN, Math.max(room - MARGIN - size * this.scale, room / 2 - middle * this.scale)));
    this.#move(
      place(frame.width, drawing.width, focus.x + focus.width / 2),
      place(frame.height, drawing.height, focus.y + focus.height / 2));
  }

  contains({ x, y, width, height }) {
    const frame = this.#frame.getBoundingClientRect();
    const [left, top] = [this.#x + x * this.scale, this.#y + y * this.scale];
    return left >= 0 && top >= 0 && left + width * this.scale <= frame.width && top + height * this.scale <= frame.height;
  }

  /** Moves the view by a distance in the drawing. */
  shift(dx, dy) {
    this.#move(this.#x - dx * this.scale, this.#y - dy * this.scale);
  }

  zoom(factor, around = this.#centre()) {
    const applied = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor)) / this.scale;
    this.isUsers = true;
    this.scale *= applied;
    this.#move(around.x - (around.x - this.#x) * applied, around.y - (around.y - this.#y) * applied);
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
    this.#content.setAttribute('transform', `translate(${x} ${y}) scale(${this.scale})`);
    this.#frame.classList.toggle('far', this.scale < 0.3);
  }

  #at({ clientX, clientY }) {
    const frame = this.#frame.getBoundingClientRect();
    return { x: clientX - frame.x, y: clientY - frame.y };
  }

  #centre() {
    const frame = this.#frame.getBoundingClientRect();
    return { x: frame.width / 2, y: frame.height / 2 };
  }
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
