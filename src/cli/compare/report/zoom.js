"use strict";

/* exported FrameViews */
/* global element, figure, markUp */

/** @typedef {[x: number, y: number]} Place */
/** @typedef {{ place: Place, span: number }} Zoom The pixel in the middle of a view, and how many span it. */
/** @typedef {(x: number, y: number) => number[] | null} Pixels Red, green and blue, or null outside the picture. */
/** @typedef {{ x: number, y: number, zoom: Zoom | null, isDrag: boolean }} Press Where a pointer went down, and the view then. */

/** How many pixels span a view at the closest zoom, where each has room for its values. */
const CLOSEST = 7;
/** A pointer that moves further than this, in CSS pixels, drags and does not click. */
const LONGEST_CLICK = 5;
/** Each step of the zoom is this many times closer. */
const ZOOM_STEP = 4;

/** The places of the views in each list of canvases, pens, pictures and readouts. */
const ORIGINAL = 0;
const PORT = 1;
const DIFFERENCE = 2;
const WIPE = 3;

/** @type {Record<string, Place | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const LEGEND = "The difference is port minus original: black where equal, grey within the limit, red to yellow over it, blue stripes where left out.";
const HELP = "A ring marks the worst place. Click a picture to enlarge it, down to each pixel's red, green and blue, and drag to move it.";
const KEYS = "Keys: + and - zoom, 0 shows the whole frame, and the arrows move by a pixel, or further with Shift.";

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * @param {number} pixels
 * @returns {number} Rounded down.
 */
function half(pixels) {
  return Math.floor(pixels / 2);
}

/**
 * The red, green and blue of each pixel of a square around `place`, or null outside the picture.
 * @param {ImageBitmap} picture
 * @param {Place} place
 * @returns {Pixels}
 */
function pixelsAround(picture, place) {
  const left = place[0] - CLOSEST;
  const top = place[1] - CLOSEST;
  const side = 2 * CLOSEST + 1;
  const pen = element("canvas", { width: side, height: side }).getContext("2d", { willReadFrequently: true });
  pen?.drawImage(picture, -left, -top);
  const data = pen?.getImageData(0, 0, side, side).data ?? [];
  return (x, y) => {
    const at = 4 * ((y - top) * side + x - left);
    const alpha = data[at + 3];
    return alpha ? [...data.slice(at, at + 3)] : null;
  };
}

/**
 * @param {number[] | null} original
 * @param {number[] | null} port
 * @returns {number[] | null} Port minus original, where both have a pixel.
 */
function gapBetween(original, port) {
  if (!original || !port) return null;
  return port.map((level, channel) => level - original[channel]);
}

/**
 * Why a pixel does not count, where its numbers alone would mislead. Its colour in the difference
 * tells how it was judged: only one that is ignored is blue, and only one that is over has full red.
 * @param {Shot} shot
 * @param {number[] | null} gap
 * @param {number[] | null} colour
 * @returns {string}
 */
function excuseFor(shot, gap, colour) {
  if (!gap || !colour) return "";
  const [red, , blue] = colour;
  if (blue > red) return "; left out by `ignore`";
  const seemsOver = gap.some((levels) => Math.abs(levels) > shot.levels);
  if (seemsOver && red < 255 && shot.colorBits) {
    return `; not over, as \`color_bits\` leaves out all but the top ${shot.colorBits.join(", ")} bits`;
  }
  return "";
}

/**
 * @param {string} className
 * @returns {HTMLCanvasElement}
 */
function canvasFor(className) {
  return element("canvas", { className, ariaLabel: className, tabIndex: 0 });
}

/** The original, the port, their difference and a wipe, which all look at the same place. */
class FrameViews {
  /** @type {Shot | undefined} */
  shot;
  /** @type {ImageBitmap[]} The original, the port and their difference, or none. */
  pictures = [];
  /** The size that holds both pictures, since either may be the larger. */
  width = 0;
  height = 0;
  /** @type {Press | null} */
  press = null;

  canvases = ["original", "port", "difference"].map(canvasFor);
  readouts = this.canvases.map(() => element("output", { className: "values" }));
  wipe = canvasFor("wipe");
  slider = element("input", { type: "range", ariaLabel: "wipe" });
  toWorst = element("button", { className: "to-worst" }, "Worst place");
  closer = element("button", {}, "Zoom in");
  further = element("button", { className: "zoom-out" }, "Zoom out");
  whole = element("button", {}, "Whole frame");
  grid = element(
    "div",
    { className: "views frames" },
    figure("original", this.canvases[ORIGINAL], this.readouts[ORIGINAL]),
    figure("port", this.canvases[PORT], this.readouts[PORT]),
    figure("difference", this.canvases[DIFFERENCE], this.readouts[DIFFERENCE]),
    figure("wipe: original on the left, port on the right", this.wipe, this.slider),
  );

  /**
   * @param {Zoom | null} zoom It is null while the whole frame is in view.
   * @param {() => void} onZoom
   */
  constructor(zoom, onZoom) {
    /** @type {Zoom | null} */
    this.zoom = zoom;
    this.onZoom = onZoom;
    const help = element("small", {}, HELP, element("br", {}), KEYS);
    const controls = element("div", { className: "controls" }, this.toWorst, this.closer, this.further, this.whole, help);
    this.view = element("div", {}, controls, this.grid, element("small", {}, LEGEND));

    this.toWorst.onclick = () => this.look(this.shot?.worst, CLOSEST);
    this.closer.onclick = () => this.look(this.zoom?.place ?? this.shot?.worst ?? this.middle(), this.camera().span / ZOOM_STEP);
    this.further.onclick = () => this.look(this.zoom?.place, ZOOM_STEP * this.camera().span);
    this.whole.onclick = () => this.look(null, 0);
    for (const canvas of this.canvases) {
      canvas.onpointerdown = (event) => this.startPress(canvas, event);
      canvas.onpointermove = (event) => this.drag(event);
      canvas.onpointerup = (event) => this.endPress(event);
      canvas.onpointercancel = () => (this.press = null);
    }
    this.slider.oninput = () => this.paint();
    this.wipe.onpointerdown = (event) => this.moveWipe(event);
    this.wipe.onpointermove = (event) => this.moveWipe(event);
    window.onkeydown = (event) => this.pressKey(event);
    new ResizeObserver(() => this.paint()).observe(this.wipe);
  }

  /**
   * @param {Shot | undefined} shot
   * @param {ImageBitmap[]} pictures
   */
  show(shot, pictures) {
    for (const picture of this.pictures) picture.close();
    this.shot = shot;
    this.pictures = pictures;
    if (pictures.length > 0) {
      this.width = Math.max(...pictures.map((picture) => picture.width));
      this.height = Math.max(...pictures.map((picture) => picture.height));
      this.view.style.setProperty("--shape", `${clamp(this.width / this.height, 0.6, 2)}`);
    }
    // The address may name a place that this frame does not have.
    this.look(this.zoom?.place, this.camera().span);
  }

  /** Scrolls to the pictures, unless the original and the port are both in view. */
  reveal() {
    if (this.readouts[PORT].getBoundingClientRect().bottom > window.innerHeight) this.grid.scrollIntoView();
  }

  /** @returns {Place} */
  middle() {
    return [half(this.width), half(this.height)];
  }

  /** @returns {number} How many pixels span a view that holds the whole frame. */
  widest() {
    return Math.max(this.width, (this.height * this.wipe.clientWidth) / this.wipe.clientHeight);
  }

  /** @returns {{ span: number, scale: number, left: number, top: number }} Where a picture goes on a canvas. */
  camera() {
    const span = this.zoom?.span ?? this.widest();
    const scale = this.wipe.width / span;
    const x = this.zoom ? this.zoom.place[0] + 0.5 : this.width / 2;
    const y = this.zoom ? this.zoom.place[1] + 0.5 : this.height / 2;
    return { span, scale, left: this.wipe.width / 2 - x * scale, top: this.wipe.height / 2 - y * scale };
  }

  /**
   * @param {Place | null | undefined} place Without one, the whole frame is shown.
   * @param {number} span
   */
  look(place, span) {
    if (this.pictures.length > 0) {
      this.zoom = null;
      if (place && span < this.widest()) {
        const x = clamp(place[0], 0, this.width - 1);
        const y = clamp(place[1], 0, this.height - 1);
        this.zoom = { place: [x, y], span: Math.max(Math.floor(span), CLOSEST) };
      }
      this.onZoom();
    }
    this.paint();
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {PointerEvent} event
   */
  startPress(canvas, event) {
    if (event.button !== 0 || !event.isPrimary) return;
    // A drag goes on outside the canvas.
    canvas.setPointerCapture(event.pointerId);
    this.press = { x: event.clientX, y: event.clientY, zoom: this.zoom, isDrag: false };
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!this.press || !event.isPrimary) return;
    const across = event.clientX - this.press.x;
    const down = event.clientY - this.press.y;
    if (Math.hypot(across, down) > LONGEST_CLICK) this.press.isDrag = true;
    if (!this.press.isDrag || !this.press.zoom) return;

    // The picture follows the pointer, so the place in the middle moves the other way.
    const { place, span } = this.press.zoom;
    const scale = this.wipe.clientWidth / span;
    this.look([Math.round(place[0] - across / scale), Math.round(place[1] - down / scale)], span);
  }

  /** @param {PointerEvent} event */
  endPress(event) {
    if (!this.press || !event.isPrimary) return;
    if (!this.press.isDrag) {
      const { span, scale, left, top } = this.camera();
      const dot = this.wipe.width / this.wipe.clientWidth;
      const x = Math.floor((event.offsetX * dot - left) / scale);
      const y = Math.floor((event.offsetY * dot - top) / scale);
      this.look([x, y], span / ZOOM_STEP);
    }
    this.press = null;
  }

  /** @param {PointerEvent} event */
  moveWipe(event) {
    if (event.buttons !== 1) return;
    this.wipe.setPointerCapture(event.pointerId);
    this.slider.valueAsNumber = (100 * event.offsetX) / this.wipe.clientWidth;
    this.paint();
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    if (!this.view.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "+" || event.key === "=") this.closer.click();
    if (event.key === "-") this.further.click();
    if (event.key === "0") this.whole.click();

    // A slider keeps the arrows for itself.
    const step = ARROWS[event.key];
    if (!this.zoom || !step || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const { place, span } = this.zoom;
    const stride = event.shiftKey ? half(span) : 1;
    this.look([place[0] + stride * step[0], place[1] + stride * step[1]], span);
  }

  paint() {
    const pens = [...this.canvases, this.wipe].flatMap((canvas) => this.clear(canvas) ?? []);
    for (const readout of this.readouts) readout.value = "";
    this.grid.classList.toggle("zoomed", this.zoom !== null);
    this.toWorst.disabled = !this.shot?.worst;
    // A button that is really disabled would lose the keyboard's focus.
    this.further.ariaDisabled = `${!this.zoom}`;
    this.whole.ariaDisabled = `${!this.zoom}`;
    if (!this.shot || this.pictures.length === 0) return;

    for (const [side, picture] of this.pictures.entries()) this.drawPicture(pens[side], picture);
    // The wipe copies the port's canvas, so it comes before anything is drawn over that.
    this.drawWipe(pens[WIPE]);
    if (this.shot.worst) {
      for (const pen of pens.slice(0, WIPE)) this.drawRing(pen, this.shot.worst);
    }
    if (this.zoom) this.writeValues(pens, this.shot, this.zoom.place);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @returns {CanvasRenderingContext2D | null}
   */
  clear(canvas) {
    // Setting its size also clears a canvas.
    canvas.width = Math.max(1, Math.round(this.wipe.clientWidth * window.devicePixelRatio));
    canvas.height = Math.max(1, Math.round(this.wipe.clientHeight * window.devicePixelRatio));
    return canvas.getContext("2d");
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {ImageBitmap} picture
   */
  drawPicture(pen, picture) {
    const { scale, left, top } = this.camera();
    pen.imageSmoothingEnabled = scale < 2;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(picture, left, top, picture.width * scale, picture.height * scale);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawWipe(pen) {
    const { width, height } = this.wipe;
    const dot = window.devicePixelRatio;
    const line = (width * this.slider.valueAsNumber) / 100;
    this.drawPicture(pen, this.pictures[ORIGINAL]);
    pen.clearRect(line, 0, width, height);
    pen.drawImage(this.canvases[PORT], line, 0, width, height, line, 0, width, height);
    pen.fillStyle = "#fff";
    pen.fillRect(line - dot, 0, 2 * dot, height);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Place} place
   */
  drawRing(pen, place) {
    const { span, scale, left, top } = this.camera();
    const dot = window.devicePixelRatio;
    const x = left + (place[0] + 0.5) * scale;
    const y = top + (place[1] + 0.5) * scale;
    // Among the values, the ring follows the pixel's edge so as to cross none.
    if (span > CLOSEST) pen.arc(x, y, Math.max(12 * dot, 0.72 * scale), 0, 2 * Math.PI);
    else pen.rect(x - scale / 2, y - scale / 2, scale, scale);

    // The dark edge keeps the ring visible on any picture.
    pen.strokeStyle = "#000";
    pen.lineWidth = 5 * dot;
    pen.stroke();
    pen.strokeStyle = "#fff";
    pen.lineWidth = 2 * dot;
    pen.stroke();
  }

  /**
   * Writes out the chosen pixel and, at the closest zoom, every pixel in view.
   * @param {CanvasRenderingContext2D[]} pens
   * @param {Shot} shot
   * @param {Place} place
   */
  writeValues(pens, shot, place) {
    const { span, scale, left, top } = this.camera();
    const colours = this.pictures.map((picture) => pixelsAround(picture, place));
    const [original, port, difference] = colours;
    /** @type {Pixels[]} The numbers of the difference are the gaps, and not its colours. */
    const numbers = [original, port, (x, y) => gapBetween(original(x, y), port(x, y))];

    for (const [side, pixels] of numbers.entries()) {
      const values = pixels(...place)?.join(", ") ?? "outside the picture";
      this.readouts[side].value = `(${place.join(", ")}): ${values}`;
      const pen = pens[side];
      pen.strokeStyle = "#0ff";
      pen.lineWidth = 2 * window.devicePixelRatio;
      pen.strokeRect(left + place[0] * scale, top + place[1] * scale, scale, scale);
      if (span <= CLOSEST) this.writeOnPixels(pen, place, pixels, colours[side]);
    }

    const excuse = excuseFor(shot, numbers[DIFFERENCE](...place), difference(...place));
    this.readouts[DIFFERENCE].append(...markUp(excuse));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Place} place
   * @param {Pixels} numbers
   * @param {Pixels} colours
   */
  writeOnPixels(pen, place, numbers, colours) {
    const { scale, left, top } = this.camera();
    pen.font = `${scale / 4}px sans-serif`;
    pen.textAlign = "center";
    // A view may be taller than it is wide.
    for (let y = place[1] - CLOSEST; y <= place[1] + CLOSEST; y++) {
      for (let x = place[0] - half(CLOSEST); x <= place[0] + half(CLOSEST); x++) {
        const [red, green] = colours(x, y) ?? [0, 0];
        const isLight = red + 2 * green > 380;
        pen.fillStyle = isLight ? "#000" : "#fff";
        // Red, green and blue stand one under another.
        for (const [line, value] of (numbers(x, y) ?? []).entries()) {
          pen.fillText(`${value}`, left + (x + 0.5) * scale, top + (y + 0.33 + 0.26 * line) * scale);
        }
      }
    }
  }
}
