"use strict";

/* global frameViews */

/**
 * @typedef {{ frame: number, differs: boolean, caption: string }} Compared
 * @typedef {Compared & { seconds: number, pictures: string, worst: Place | null }} Shot
 * @typedef {Compared & { name: string, plot: string, legend: string, ring: Place | null }} StateArray
 * @typedef {{ name: string, verdict: keyof typeof VERDICTS, error: string | null, firstDifferingFrame: number | null,
 *   worstFrame: number | null, details: string[], thumbnail: string | null, frames: Shot[], arrays: StateArray[] }} Capture
 * @typedef {{ tally: string, conditions: string[], captures: Capture[] }} Summary
 */

/** The words for each verdict, in the order of the overview. */
const VERDICTS = { error: "not compared", differs: "differs", still: "no moving water", match: "match" };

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
 * A page that is opened from a disk may not read the pixels of an image file. It may read those
 * that a script hands it, so each frame's pictures are in a script.
 * @param {Shot} shot
 * @returns {Promise<ImageBitmap[]>} The original, the port and their difference, or none if the file is lost.
 */
async function loadPictures(shot) {
  const script = element("script", { src: shot.pictures });
  await new Promise((settle) => document.head.append(Object.assign(script, { onload: settle, onerror: settle })));
  script.remove();
  const { original, port = original, difference } = script.dataset;
  /** @type {(base64?: string) => Promise<ImageBitmap>} */
  const decode = async (base64) => createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  return Promise.all([original, port, difference].map(decode)).catch(() => []);
}

/**
 * @param {StateArray} array
 * @param {number} frame The frame on show, which may not be the array's.
 * @returns {Promise<HTMLElement>}
 */
async function loadPlot(array, frame) {
  const image = element("img", { src: array.plot, alt: `the plot in ${array.plot}` });
  await new Promise((settle) => Object.assign(image, { onload: settle, onerror: settle }));
  const plot = element("div", { className: array.frame === frame ? "plot" : "plot other-frame" }, image);
  if (array.ring) {
    const [left, top] = array.ring.map((share) => `${100 * share}%`);
    Object.assign(plot.appendChild(element("span", { className: "ring" })).style, { left, top });
  }
  const verdict = element("p", { className: array.differs ? "differs" : "" }, array.caption);
  return figure(`${array.name}, frame ${array.frame}`, plot, element("small", {}, array.legend), verdict);
}

/**
 * @param {Compared[]} entries
 * @param {number | null} frame
 * @returns {boolean}
 */
function differAt(entries, frame) {
  return entries.some((entry) => entry.frame === frame && entry.differs);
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
 * @param {URLSearchParams} address Where to open.
 * @returns {(Node | string)[]}
 */
function player({ name, frames, arrays, firstDifferingFrame, worstFrame }, address) {
  const stops = [...new Set([...frames, ...arrays].map((entry) => entry.frame))].sort((a, b) => a - b);
  if (stops.length === 0) return [];
  const shots = new Map(frames.map((shot) => [shot.frame, shot]));
  const film = frames.length > 0 ? [...shots.keys()] : stops;
  const series = [...new Set(arrays.map((array) => array.name))].map((name) => arrays.filter((array) => array.name === name));
  series.sort((a, b) => Number(differAt(b, firstDifferingFrame)) - Number(differAt(a, firstDifferingFrame)));

  const [x, y, span] = ["x", "y", "span"].map((key) => parseInt(address.get(key) ?? ""));
  const views = frameViews([x, y, span].every(Number.isFinite) ? { place: [x, y], span } : null, updateAddress);
  const plots = element("div", { className: "views" });
  const label = element("output", { className: "frame" }, "loading");
  const status = element("p", { className: "status" });
  const button = element("button", { className: "play" }, "Play");
  const scrubber = element("input", { type: "range", className: "scrubber", max: `${stops.length - 1}`, ariaLabel: "frame" });

  let addressTimer = 0;
  /** It adds nothing to the history. Browsers refuse to do even that more than a few times a second. */
  function updateAddress() {
    addressTimer ||= window.setTimeout(() => {
      addressTimer = 0;
      if (scrubber.isConnected) window.history.replaceState(null, "", linkTo(name, stops[scrubber.valueAsNumber], views.zoom()));
    }, 150);
  }

  /** Changes the label, the pictures and the plots to the scrubber's frame, once all of them have come. */
  async function show() {
    const frame = stops[scrubber.valueAsNumber];
    if (label.value === `frame ${frame}` || !scrubber.isConnected) return;
    const shot = shots.get(frame);
    const [pictures, figures] = await Promise.all([
      shot ? loadPictures(shot) : [],
      Promise.all(series.map((arrays) => loadPlot(nearest(arrays, frame), frame))),
    ]);
    views.show(pictures, shot?.worst ?? null);
    plots.replaceChildren(...figures);
    label.value = `frame ${frame}`;
    const lost = shot && pictures.length === 0 ? ` The file ${shot.pictures} cannot be loaded.` : "";
    status.replaceChildren(
      element("span", { className: "differs" }, differAt(arrays, frame) ? "The state differs. " : ""),
      element("span", { className: shot?.differs ? "differs" : "" }, shot ? `Picture: ${shot.caption}.${lost}` : "This frame has no picture."),
    );
  }

  let loading = Promise.resolve();
  /**
   * One frame loads at a time, so those that the scrubber passes meanwhile are skipped.
   * @param {number} frame
   */
  function goTo(frame) {
    scrubber.valueAsNumber = stops.indexOf(frame);
    loading = loading.then(show);
    updateAddress();
  }

  button.onclick = async () => {
    button.textContent = button.textContent === "Play" ? "Pause" : "Play";
    while (button.textContent === "Pause" && scrubber.isConnected) {
      const from = stops[scrubber.valueAsNumber];
      const to = film.find((frame) => frame > from) ?? film[0];
      const [before, now] = [from, to].map((frame) => shots.get(frame)?.seconds ?? NaN);
      const delay = now > before ? Math.min(1000 * (now - before), 700) : 500;
      await Promise.all([loading, new Promise((resolve) => window.setTimeout(resolve, delay))]);
      // Meanwhile the film may have been paused, or paused and begun again.
      if (button.textContent === "Pause" && from === stops[scrubber.valueAsNumber]) goTo(to);
    }
  };
  scrubber.oninput = () => {
    button.textContent = "Play";
    goTo(stops[scrubber.valueAsNumber]);
  };

  const asked = address.get("frame");
  const usual = firstDifferingFrame ?? worstFrame ?? film[film.length >> 1];
  const opening = asked && Number.isFinite(Number(asked)) ? nearest([...frames, ...arrays], Number(asked)).frame : usual;
  goTo(opening);
  const instead = `This capture has no frame ${asked}, so it opened on frame ${opening}.`;
  const notice = asked && Number(asked) !== opening ? element("p", { className: "hint" }, instead) : "";
  return [notice, element("div", { className: "controls" }, button, scrubber, label), status, frames.length > 0 ? views.view : "", plots];
}

/**
 * @param {Capture} capture
 * @returns {HTMLElement}
 */
function verdictOn({ verdict, firstDifferingFrame: frame, frames, arrays }) {
  const what = [differAt(arrays, frame) && "the state", differAt(frames, frame) && "the picture"].filter(Boolean).join(" and ");
  return element("span", { className: verdict }, VERDICTS[verdict], verdict === "differs" ? ` from frame ${frame}, in ${what}` : "");
}

/**
 * The lines that the command prints, with backticks turned into code and each worst frame into a link.
 * @param {Capture} capture
 * @returns {HTMLElement}
 */
function detailsOf({ name, error, details }) {
  /** @type {(part: string, index: number) => Node | string} */
  const markUp = (part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return element("code", {}, part.slice(1, -1));
    return element("a", { href: linkTo(name, Number(part.split(" ").pop())) }, part);
  };
  /** @type {(text: string, className: string) => HTMLElement} */
  const line = (text, className) => element("p", { className }, ...text.split(/(`[^`]+`|worst in frame \d+)/).map(markUp));
  const lines = details.map((text) => line(text, /^(hint|note): /.test(text) ? "hint" : ""));
  return element("div", { className: "details" }, ...(error ? [line(error, "hint")] : []), ...lines);
}

/**
 * The same for `./a/b/` and `a/b`, so that a link does not depend on how the command was typed.
 * @param {string} name
 * @param {number} [frame]
 * @param {Zoom | null} [zoom]
 * @returns {string}
 */
function linkTo(name, frame, zoom) {
  const parts = name.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  const place = zoom ? `&x=${zoom.place[0]}&y=${zoom.place[1]}&span=${zoom.span}` : "";
  return `#capture=${parts.map(encodeURIComponent).join("/")}${frame === undefined ? "" : `&frame=${frame}`}${place}`;
}

/**
 * @param {Capture} capture
 * @returns {HTMLElement}
 */
function overviewRow(capture) {
  const { name, frames, arrays } = capture;
  const href = linkTo(name);
  const plot = frames.some((shot) => shot.differs) ? null : arrays.find((array) => array.differs)?.plot;
  const src = plot ?? capture.thumbnail;
  const picture = src ? element("img", { src, alt: "its worst frame", loading: "lazy" }) : capture.verdict === "error" ? "no result" : "state only";
  return element(
    "li",
    {},
    element("a", { className: "thumbnail", href }, picture),
    element("div", {}, element("a", { className: "name", href }, name), ": ", verdictOn(capture)),
    detailsOf(capture),
  );
}

/**
 * Shows the capture that the address names, or else the overview. One at a time keeps memory flat.
 * @param {Summary} summary
 */
function route({ tally, conditions, captures }) {
  const address = new URLSearchParams(window.location.hash.slice(1));
  const name = address.get("capture");
  const capture = captures.find((capture) => name !== null && linkTo(capture.name) === linkTo(name));
  const terms = conditions.map((line) => element("p", {}, line));
  const main = document.querySelector("main");
  if (capture) {
    const heading = element("h2", {}, capture.name, ": ", verdictOn(capture));
    const back = element("a", { className: "back", href: "#" }, "← All captures");
    main?.replaceChildren(element("section", {}, back, heading, detailsOf(capture), ...player(capture, address), ...terms));
    window.scrollTo(0, 0);
  } else {
    const lost = name === null ? [] : [element("p", { className: "hint" }, `This report has no capture named ${name}.`)];
    const lists = Object.keys(VERDICTS).map((verdict) => captures.filter((capture) => capture.verdict === verdict).map(overviewRow));
    main?.replaceChildren(...lost, element("h2", {}, tally), ...lists.map((rows) => element("ul", {}, ...rows)), ...terms);
  }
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
  return summary;
}

const summary = read(document.getElementById("data")?.textContent ?? "");
// Unlike `hashchange`, this comes at once, before a player that is being left can update the address.
window.onpopstate = () => route(summary);
route(summary);
