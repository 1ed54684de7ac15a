// Pan and zoom. A point of the world is on the screen at (x, y) + scale * point.

const LEAST_SCALE = 0.01;
const MOST_SCALE = 2.5;
/** Cards are comfortable to read from the one scale up, and cannot be read below the other. */
const READABLE_SCALE = 0.7;
const ILLEGIBLE_SCALE = 0.5;
/** The room kept free around a box. */
const MARGIN = 24;
/** A pointer that moves fewer pixels than this still clicks. */
const DRAG = 4;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the last press was a drag, whose click is to be ignored. */
  dragged = false;
  /** The box that was fitted, if nothing has moved the view since. */
  fitted = null;

  /** A fitted box is enlarged by `mostFitted` at most. */
  constructor(view, mostFitted) {
    Object.assign(this, { view, world: view.querySelector(".world"), mostFitted });
    this.followPointers();
    this.followResizing();
    const onWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      // A pinch on a touchpad comes as small steps of the wheel with Ctrl held.
      const steps = Math.max(-150, Math.min(150, pixels * (event.ctrlKey ? 6 : 1)));
      this.zoom(Math.exp(-steps / 600), this.pointOf(event), false);
    };
    view.addEventListener("wheel", onWheel, { passive: false });
  }

  pan(right, down, glide = true) {
    if (right || down) this.fitted = null;
    this.x += right;
    this.y += down;
    this.world.classList.toggle("gliding", glide);
    const shift = `translate(${Math.round(this.x)}px, ${Math.round(this.y)}px)`;
    this.world.style.transform = `${shift} scale(${this.scale})`;
  }

  zoom(factor, [x, y] = [this.width / 2, this.height / 2], glide = true) {
    const change = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor)) / this.scale;
    this.scale *= change;
    this.pan((x - this.x) * (1 - change), (y - this.y) * (1 - change), glide);
  }

  /** Put a box of the world in the middle, as large as fits. */
  fit(box, glide = true) {
    const { width, height } = this.room;
    this.scale = Math.max(
      LEAST_SCALE,
      Math.min(this.mostFitted, width / box.width, height / box.height),
    );
    this.x = MARGIN + width / 2 - this.scale * (box.left + box.width / 2);
    this.y = MARGIN + height / 2 - this.scale * (box.top + box.height / 2);
    this.pan(0, 0, glide);
    this.fitted = box;
  }

  /** Bring a box into view with the least movement, at a scale at which its text can be read. */
  reveal(box) {
    const { width, height } = this.room;
    const fitting = Math.max(READABLE_SCALE, Math.min(width / box.width, height / box.height));
    const scale = this.scale < ILLEGIBLE_SCALE ? READABLE_SCALE : Math.min(this.scale, fitting);
    this.zoom(scale / this.scale, [
      this.x + this.scale * (box.left + box.width / 2),
      this.y + this.scale * (box.top + box.height / 2),
    ]);
    const shift = (start, length, room) => Math.max(-start, Math.min(0, room - start - length));
    this.pan(
      shift(this.x + this.scale * box.left - MARGIN, this.scale * box.width, width),
      shift(this.y + this.scale * box.top - MARGIN, this.scale * box.height, height),
    );
  }

  /** Make text legible, while a point of the screen stays where it is. */
  approach(point) {
    if (this.scale < ILLEGIBLE_SCALE) this.zoom(READABLE_SCALE / this.scale, point);
  }

  get room() {
    return {
      width: this.width - 2 * MARGIN,
      height: this.height - 2 * MARGIN,
    };
  }

  pointOf(event) {
    const { left, top } = this.view.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** What was fitted stays so. The size is kept, since asking for it lays the whole page out. */
  followResizing() {
    const measure = () => {
      [this.width, this.height] = [this.view.clientWidth, this.view.clientHeight];
      if (this.fitted) this.fit(this.fitted, false);
    };
    measure();
    new ResizeObserver(measure).observe(this.view);
  }

  /** One pointer drags, and two pinch. */
  followPointers() {
    const pointers = new Map();
    const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
    this.view.addEventListener("pointerdown", (event) => {
      if (event.button === 0) pointers.set(event.pointerId, this.pointOf(event));
      this.dragged = false;
    });
    window.addEventListener("pointermove", (event) => {
      const from = pointers.get(event.pointerId);
      if (!from) return;
      const to = this.pointOf(event);
      if (!this.dragged && distance(from, to) < DRAG) return;
      this.dragged = true;
      this.view.classList.add("dragged");
      const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
      pointers.set(event.pointerId, to);
      if (other) this.zoom(distance(to, other) / (distance(from, other) || 1), other, false);
      else this.pan(to[0] - from[0], to[1] - from[1], false);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, (event) => {
        pointers.delete(event.pointerId);
        this.view.classList.remove("dragged");
      });
    }
  }
}
