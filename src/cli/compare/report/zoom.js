"use strict";

/* exported frameViews */
/* global element, figure */

/** @typedef {[x: number, y: number]} Place */
/** @typedef {{ place: Place, span: number }} Zoom The pixel in the middle of a view, and how many span it. */

/** How many pixels span a view at the closest zoom, where each has room for its values. */
const CLOSEST = 7;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * The red, green and blue of each pixel of a square around `place`, or null outside the picture.
 * @param {ImageBitmap} picture
 * @param {Place} place
 * @returns {(x: number, y: number) => number[] | null}
 */
function pixelsAround(picture, place) {
  const [left, top] = place.map((middle) => middle - CLOSEST);
  const side = 2 * CLOSEST + 1;
  const pen = element("canvas", { width: side, height: side }).getContext("2d", { willReadFrequently: true });
  pen?.drawImage(picture, -left, -top);
  const data = pen?.getImageData(0, 0, side, side).data ?? [];
  return (x, y) => {
    const at = 4 * ((y - top) * side + x - left);
    return data[at + 3] ? [...data.slice(at, at + 3)] : null;
  };
}

/**
 * The original, the port, their difference and a wipe, which all look at the same place.
 * @param {Zoom | null} zoom It is null while the whole frame is in view.
 * @param {() => void} onZoom
 * @returns {{ view: HTMLElement, zoom: () => Zoom | null, show: (pictures: ImageBitmap[], worst: Place | null) => void }}
 */
function frameViews(zoom, onZoom) {
  /** @type {ImageBitmap[]} The original, the port and their difference, or none. */
  let pictures = [];
  /** @type {Place | null} */
  let worst = null;
  /** @type {Place} The size that holds both pictures, since either may be the larger. */
  let size = [0, 0];

  const names = ["original", "port", "difference", "wipe"];
  const canvases = names.map((name) => element("canvas", { className: name, ariaLabel: name, tabIndex: 0 }));
  const wipe = canvases[3];
  const readouts = [0, 1, 2].map(() => element("output", { className: "values" }));
  const slider = element("input", { type: "range", ariaLabel: "wipe", oninput: paint });
  const toWorst = element("button", { className: "to-worst", onclick: () => look(worst, CLOSEST) }, "Worst place");
  const closer = element("button", { onclick: () => look(zoom?.place ?? worst ?? middle(), camera().span / 4) }, "Zoom in");
  const out = element("button", { className: "zoom-out", onclick: () => look(zoom && zoom.place, 4 * camera().span) }, "Zoom out");
  const whole = element("button", { onclick: () => look(null, 0) }, "Whole frame");

  /** @type {() => Place} */
  const middle = () => [size[0] >> 1, size[1] >> 1];
  /** @type {() => number} How many pixels span a view that holds the whole frame. */
  const widest = () => Math.max(size[0], (size[1] * wipe.clientWidth) / wipe.clientHeight);

  /**
   * @param {Place | null} place
   * @param {number} span
   */
  function look(place, span) {
    if (pictures.length > 0) {
      const [x, y] = size.map((side, axis) => clamp(place?.[axis] ?? 0, 0, side - 1));
      zoom = place && span < widest() ? { place: [x, y], span: Math.max(Math.floor(span), CLOSEST) } : null;
      onZoom();
    }
    paint();
  }

  /** @returns {{ span: number, scale: number, left: number, top: number }} Where a picture goes on a canvas. */
  function camera() {
    const span = zoom?.span ?? widest();
    const scale = wipe.width / span;
    const [x, y] = zoom?.place.map((pixel) => pixel + 0.5) ?? size.map((side) => side / 2);
    return { span, scale, left: wipe.width / 2 - x * scale, top: wipe.height / 2 - y * scale };
  }

  /**
   * Writes out the chosen pixel and, at the closest zoom, every pixel in view.
   * @param {CanvasRenderingContext2D[]} pens
   * @param {Place} place
   */
  function writeValues(pens, place) {
    const { span, scale, left, top } = camera();
    const shown = pictures.map((picture) => pixelsAround(picture, place));
    const [original, port] = shown;
    /** @type {typeof port} */
    const gap = (x, y) => {
      const theirs = original(x, y);
      return theirs && (port(x, y)?.map((ours, channel) => ours - theirs[channel]) ?? null);
    };
    [original, port, gap].forEach((values, side) => {
      const pen = pens[side];
      readouts[side].value = `(${place.join(", ")}): ${values(...place)?.join(", ") ?? "outside the picture"}`;
      pen.strokeStyle = "#0ff";
      pen.strokeRect(left + place[0] * scale, top + place[1] * scale, scale, scale);
      if (span > CLOSEST) return;
      Object.assign(pen, { font: `${scale / 4}px sans-serif`, textAlign: "center" });
      for (let y = place[1] - CLOSEST; y <= place[1] + CLOSEST; y++) {
        for (let x = place[0] - (CLOSEST >> 1); x <= place[0] + (CLOSEST >> 1); x++) {
          const [red, green] = shown[side](x, y) ?? [0, 0];
          pen.fillStyle = red + 2 * green > 380 ? "#000" : "#fff";
          values(x, y)?.forEach((value, line) => pen.fillText(`${value}`, left + (x + 0.5) * scale, top + (y + 0.33 + 0.26 * line) * scale));
        }
      }
    });
  }

  function paint() {
    const dot = window.devicePixelRatio;
    const [width, height] = [wipe.clientWidth, wipe.clientHeight].map((side) => Math.max(1, Math.round(side * dot)));
    // Setting its size also clears a canvas.
    const pens = canvases.flatMap((canvas) => Object.assign(canvas, { width, height }).getContext("2d") ?? []);
    for (const readout of readouts) readout.value = "";
    toWorst.disabled = !worst;
    // A button that is really disabled would lose the keyboard's focus.
    out.ariaDisabled = whole.ariaDisabled = `${!zoom}`;
    if (pictures.length === 0) return;

    const { span, scale, left, top } = camera();
    pens.forEach((pen, side) => {
      const picture = pictures[side % 3];
      Object.assign(pen, { lineWidth: 2 * dot, imageSmoothingEnabled: scale < 2, imageSmoothingQuality: "high" });
      pen.drawImage(picture, left, top, picture.width * scale, picture.height * scale);
    });
    const line = (width * slider.valueAsNumber) / 100;
    pens[3].clearRect(line, 0, width, height);
    pens[3].drawImage(canvases[1], line, 0, width, height, line, 0, width, height);
    pens[3].fillStyle = "#fff";
    pens[3].fillRect(line - dot, 0, 2 * dot, height);

    if (worst) {
      const [x, y] = [left + (worst[0] + 0.5) * scale, top + (worst[1] + 0.5) * scale];
      for (const pen of pens.slice(0, 3)) {
        // Among the values, the ring follows the pixel's edge so as to cross none.
        if (span > CLOSEST) pen.arc(x, y, Math.max(12 * dot, 0.72 * scale), 0, 2 * Math.PI);
        else pen.rect(x - scale / 2, y - scale / 2, scale, scale);
        // The dark edge keeps the ring visible on any picture.
        Object.assign(pen, { strokeStyle: "#000", lineWidth: 5 * dot }).stroke();
        Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 * dot }).stroke();
      }
    }
    if (zoom) writeValues(pens, zoom.place);
  }

  for (const canvas of canvases.slice(0, 3)) {
    canvas.onclick = ({ offsetX, offsetY }) => {
      const { span, scale, left, top } = camera();
      const [x, y] = [offsetX, offsetY].map((offset) => (offset * canvas.width) / canvas.clientWidth);
      look([Math.floor((x - left) / scale), Math.floor((y - top) / scale)], span / 4);
    };
  }
  wipe.onpointerdown = wipe.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    wipe.setPointerCapture(event.pointerId);
    slider.valueAsNumber = (100 * event.offsetX) / wipe.clientWidth;
    paint();
  };
  window.onkeydown = (event) => {
    const button = { "+": closer, "=": closer, "-": out, 0: whole }[event.key];
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!wipe.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    button?.click();
    if (!zoom || !step || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const stride = event.shiftKey ? zoom.span >> 1 : 1;
    look([zoom.place[0] + stride * step[0], zoom.place[1] + stride * step[1]], zoom.span);
  };
  new ResizeObserver(paint).observe(wipe);

  const legend = "The difference is port minus original: black where equal, grey within the limit, red to yellow over it, blue stripes where left out.";
  const help = "A ring marks the worst place. Click a picture to enlarge it, down to each pixel's red, green and blue.";
  const keys = "Keys: + and - zoom, 0 shows the whole frame, and the arrows move by a pixel, or further with Shift.";
  const view = element(
    "div",
    {},
    element("div", { className: "controls" }, toWorst, closer, out, whole, element("small", {}, help, element("br", {}), keys)),
    element(
      "div",
      { className: "views frames" },
      figure("original", canvases[0], readouts[0]),
      figure("port", canvases[1], readouts[1]),
      figure("difference", canvases[2], readouts[2]),
      figure("wipe: original on the left, port on the right", wipe, slider),
    ),
    element("small", {}, legend),
  );
  return {
    view,
    zoom: () => zoom,
    show(next, place) {
      for (const picture of pictures) picture.close();
      [pictures, worst] = [next, place];
      size = [Math.max(...next.map(({ width }) => width)), Math.max(...next.map(({ height }) => height))];
      if (next.length > 0) view.style.setProperty("--shape", `${clamp(size[0] / size[1], 0.6, 2)}`);
      // The address may name a place that this frame does not have.
      look(zoom && zoom.place, camera().span);
    },
  };
}
