"use strict";

/**
 * @typedef {{ frame: number, differs: boolean, caption: string }} Compared
 * @typedef {Compared & { seconds: number, original: string, port: string, difference: string }} Shot
 * @typedef {Compared & { name: string, plot: string, legend: string }} StateArray
 * @typedef {{ name: string, verdict: string, firstDifferingFrame: number | null, details: string[],
 *   thumbnail: string | null, frames: Shot[], arrays: StateArray[] }} Capture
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
 * @param {StateArray} array
 * @returns {HTMLElement}
 */
function plotArray(array) {
  const { legend } = array;
  const plot = element("img", { className: array.plot.endsWith(".png") ? "heat-map" : "curves", src: array.plot, alt: legend, loading: "lazy" });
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
    figure("difference: grey within the limit, red over it, blue stripes where left out", difference),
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
  /** @type {(src: string, index: number) => HTMLElement} */
  const thumbnail = (src, index) => element("a", { href: `#capture-${index}` }, element("img", { src, alt: "its worst frame", loading: "lazy" }));
  const rows = captures.map((capture, index) =>
    element(
      "tr",
      {},
      element("td", { className: "thumbnail" }, ...(capture.thumbnail ? [thumbnail(capture.thumbnail, index)] : [])),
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

/**
 * The data is one JSON object a line. A capture's line follows those of its frames and arrays.
 * @param {string} text
 * @returns {Summary}
 */
function read(text) {
  /** @type {Summary} */
  const summary = { tally: "", conditions: [], captures: [] };
  /** @type {Pick<Capture, "frames" | "arrays">} */
  let entries = { frames: [], arrays: [] };
  for (const line of text.trim().split("\n").map((line) => JSON.parse(line))) {
    if (line.shot) entries.frames.push(line.shot);
    if (line.array) entries.arrays.push(line.array);
    if (line.summary) Object.assign(summary, line.summary);
    if (line.capture) {
      summary.captures.push({ ...line.capture, ...entries });
      entries = { frames: [], arrays: [] };
    }
  }
  const order = ["error", "differs", "match"];
  summary.captures.sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));
  return summary;
}

document.querySelector("main")?.append(...page(read(document.getElementById("data")?.textContent ?? "")));
