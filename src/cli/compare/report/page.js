"use strict";

/**
 * @typedef {{ frame: number, differs: boolean, caption: string }} Compared
 * @typedef {Compared & { seconds: number, original: string, port: string, difference: string }} Shot
 * @typedef {Compared & { name: string, curves?: (number | null)[][], heatMap?: string, scale?: string }} StateArray
 * @typedef {{ name: string, verdict: string, firstDifferingFrame: number | null, details: string[],
 *   frames: Shot[], arrays: StateArray[] }} Capture
 * @typedef {{ tally: string, conditions: string[], captures: Capture[] }} Summary
 */

/**
 * Strings among the children become text nodes, so a name from a file is never read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} caption
 * @param {Node[]} content
 * @returns {HTMLElement}
 */
function figure(caption, ...content) {
  return element("figure", {}, element("figcaption", {}, caption), ...content);
}

/**
 * The original as a wide orange line, and the port as a thin blue one over it.
 * @param {(number | null)[][]} curves
 * @returns {HTMLCanvasElement}
 */
function plotCurves(curves) {
  const canvas = element("canvas", { width: 600, height: 400 });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  const peak = Math.max(...curves.flat().map((value) => Math.abs(value ?? 0))) || 1;
  curves.forEach((curve, side) => {
    pen.beginPath();
    curve.forEach((value, index) => {
      if (value !== null) pen.lineTo(10 + (580 * index) / Math.max(curve.length - 1, 1), 200 - (170 * value) / peak);
    });
    pen.strokeStyle = side === 0 ? "#ffaa3c" : "#2a8cff";
    pen.lineWidth = side === 0 ? 8 : 3;
    pen.lineJoin = "round";
    pen.stroke();
  });
  pen.fillStyle = "#9aa7b2";
  pen.font = "20px sans-serif";
  pen.fillText(`±${peak.toPrecision(3)}`, 10, 22);
  return canvas;
}

/**
 * @param {StateArray} array
 * @returns {HTMLElement}
 */
function plotArray(array) {
  const legend = array.curves ? "original in orange, port in blue" : `port minus original, full colour at ${array.scale}`;
  const plot = array.curves
    ? plotCurves(array.curves)
    : element("img", { className: "heat-map", src: array.heatMap, alt: legend });
  const verdict = element("p", { className: array.differs ? "differs" : "" }, array.caption);
  return figure(`${array.name}, frame ${array.frame}: ${legend}`, plot, verdict);
}

/**
 * The four views of a frame.
 * @returns {{ view: HTMLElement, show: (shot: Shot) => void }}
 */
function frameViews() {
  const [original, port, difference, under, over] = ["original", "port", "difference", "original", "port"].map((alt) =>
    element("img", { alt, loading: "lazy" }),
  );
  const wipe = element("div", { className: "wipe" }, under, over);
  const slider = element("input", { type: "range", className: "wipe-slider", ariaLabel: "wipe" });
  slider.oninput = () => wipe.style.setProperty("--wipe", `${slider.value}%`);
  const view = element(
    "div",
    { className: "views" },
    figure("original", original),
    figure("port", port),
    figure("difference: grey within the limit, red over it", difference),
    figure("wipe: original on the left, port on the right", wipe, slider),
  );
  return {
    view,
    show(shot) {
      original.src = under.src = shot.original;
      port.src = over.src = shot.port;
      difference.src = shot.difference;
    },
  };
}

/**
 * The entry at `frame`, or else the one closest to it.
 * @template {Compared} Entry
 * @param {Entry[]} entries
 * @param {number} frame
 * @returns {Entry}
 */
function nearest(entries, frame) {
  return entries.reduce((best, entry) => (Math.abs(entry.frame - frame) < Math.abs(best.frame - frame) ? entry : best));
}

/**
 * A scrubber over every frame that has a picture or an array, and what it shows.
 * @param {Capture} capture
 * @returns {HTMLElement[]}
 */
function player({ frames, arrays, firstDifferingFrame }) {
  const stops = [...new Set([...frames, ...arrays].map((entry) => entry.frame))].sort((a, b) => a - b);
  if (stops.length === 0) return [];
  const names = [...new Set(arrays.map((array) => array.name))];
  const views = frames.length > 0 ? frameViews() : null;
  const plots = element("div", { className: "views" });
  const status = element("output", {});
  const button = element("button", {}, "Play");
  const scrubber = element("input", { type: "range", className: "scrubber", max: `${stops.length - 1}`, ariaLabel: "frame" });
  scrubber.valueAsNumber = firstDifferingFrame === null ? stops.length >> 1 : stops.indexOf(firstDifferingFrame);

  const show = () => {
    const frame = stops[scrubber.valueAsNumber];
    status.value = `frame ${frame}`;
    if (views) {
      const shot = nearest(frames, frame);
      views.show(shot);
      status.value = `frame ${shot.frame}: ${shot.caption}`;
      status.className = shot.differs ? "differs" : "";
    }
    plots.replaceChildren(...names.map((name) => plotArray(nearest(arrays.filter((array) => array.name === name), frame))));
  };

  let timer = 0;
  const advance = () => {
    const from = scrubber.valueAsNumber;
    scrubber.valueAsNumber = (from + 1) % stops.length;
    show();
    const [before, now] = [from, scrubber.valueAsNumber].map((stop) => (views ? nearest(frames, stops[stop]).seconds : 0));
    timer = window.setTimeout(advance, now > before ? Math.min(1000 * (now - before), 700) : 500);
  };
  button.onclick = () => {
    const starts = button.textContent === "Play";
    button.textContent = starts ? "Pause" : "Play";
    window.clearTimeout(timer);
    if (starts) advance();
  };
  scrubber.oninput = show;
  show();
  return [element("div", { className: "controls" }, button, scrubber, status), ...(views ? [views.view] : []), plots];
}

/**
 * @param {Summary} summary
 * @returns {HTMLElement[]}
 */
function page({ tally, conditions, captures }) {
  /** @type {(capture: Capture) => HTMLElement} */
  const verdict = ({ verdict, firstDifferingFrame }) =>
    element("span", { className: verdict }, verdict === "differs" ? `differs from frame ${firstDifferingFrame}` : verdict);
  const rows = captures.map((capture, index) =>
    element(
      "tr",
      {},
      element("td", {}, verdict(capture)),
      element("td", {}, element("a", { href: `#capture-${index}` }, capture.name)),
      element("td", {}, capture.details.join("\n")),
    ),
  );
  const sections = captures.map((capture, index) =>
    element(
      "section",
      { id: `capture-${index}` },
      element("h2", {}, capture.name, ": ", verdict(capture)),
      ...capture.details.map((line) => element("p", {}, line)),
      ...player(capture),
    ),
  );
  return [element("h2", {}, tally), ...conditions.map((line) => element("p", {}, line)), element("table", {}, ...rows), ...sections];
}

document.querySelector("main")?.append(...page(JSON.parse(document.getElementById("data")?.textContent ?? "")));
