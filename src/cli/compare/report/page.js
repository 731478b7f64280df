"use strict";

/* global FrameViews */

/**
 * @typedef {{ frame: number, differs: boolean, caption: string }} Compared
 * @typedef {Compared & { seconds: number, pictures: string, worst: Place | null, levels: number, colorBits: number[] | null }} Shot
 * @typedef {Compared & { name: string, plot: string | null, legend: string, ring: Place | null }} StateArray
 * @typedef {{ phrases: { text: string, frame: number | null }[], isAdvice: boolean }} Detail
 * @typedef {{ name: string, comment: string, verdict: keyof typeof VERDICTS, error: string | null, firstDifferingFrame: number | null,
 *   openingFrame: number | null, details: Detail[], thumbnail: string | null, frames: Shot[], arrays: StateArray[] }} Capture
 * @typedef {{ tally: string, conditions: string[], captures: Capture[] }} Summary
 */

/** The words for each verdict, in the order of the overview. */
const VERDICTS = { error: "not compared", differs: "differs", still: "no moving water", match: "match" };

const WHY_STILL_IS_NO_MATCH =
  "Nothing differs, but this is no match: no water moves in the capture, so a port whose water never moved would pass too. " +
  "Disturb the water while you record.";

/** The milliseconds after which a frame that has not come gets a sign. Sooner, a film would flicker. */
const PATIENCE = 250;
/** The milliseconds between two changes of the address. */
const ADDRESS_DELAY = 150;
/** The milliseconds for which a film rests where two frames have no time between them, as at its end. */
const REST = 500;
/** The most milliseconds for which a film shows one frame. */
const LONGEST_DELAY = 700;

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
 * Turns what stands between two backticks into code.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function markUp(text) {
  // What the pattern matched is at the odd places.
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part));
}

/**
 * @param {HTMLElement} loading A script or an image.
 * @returns {Promise<unknown>} It settles once the file has come, or has failed to.
 */
function loaded(loading) {
  return new Promise((settle) => {
    loading.onload = settle;
    loading.onerror = settle;
  });
}

/**
 * @param {string | undefined} base64 A PNG file.
 * @returns {Promise<ImageBitmap>}
 */
async function decode(base64) {
  const response = await fetch(`data:image/png;base64,${base64}`);
  return createImageBitmap(await response.blob());
}

/**
 * A page that is opened from a disk may not read the pixels of an image file. It may read those
 * that a script hands it, so each frame's pictures are in a script.
 * @param {Shot} shot
 * @returns {Promise<ImageBitmap[]>} The original, the port and their difference, or none if the file is lost.
 */
async function loadPictures(shot) {
  const script = element("script", { src: shot.pictures });
  document.head.append(script);
  await loaded(script);
  script.remove();

  // The port's picture is left out where it is the original's.
  const { original, port = original, difference } = script.dataset;
  return Promise.all([original, port, difference].map(decode)).catch(() => []);
}

/**
 * @param {StateArray} array
 * @param {number} frame The frame on show, which may not be the array's.
 * @returns {Promise<HTMLElement>}
 */
async function loadPlot(array, frame) {
  const caption = `${array.name}, frame ${array.frame}`;
  const plot = element("div", { className: array.frame === frame ? "plot" : "plot other-frame" });
  const verdict = element("p", { className: array.differs ? "differs" : "" }, array.caption);
  if (array.plot === null) {
    plot.append(array.legend);
    return figure(caption, plot, verdict);
  }

  const image = element("img", { src: array.plot, alt: `the plot in ${array.plot}` });
  await loaded(image);
  plot.append(image);
  if (array.ring) {
    const ring = element("span", { className: "ring" });
    ring.style.left = `${100 * array.ring[0]}%`;
    ring.style.top = `${100 * array.ring[1]}%`;
    plot.append(ring);
  }
  return figure(caption, plot, element("small", {}, array.legend), verdict);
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
  let best = entries[0];
  for (const entry of entries) {
    if (Math.abs(entry.frame - frame) < Math.abs(best.frame - frame)) best = entry;
  }
  return best;
}

/**
 * @param {URLSearchParams} address
 * @returns {Zoom | null}
 */
function zoomIn(address) {
  const x = parseInt(address.get("x") ?? "");
  const y = parseInt(address.get("y") ?? "");
  const span = parseInt(address.get("span") ?? "");
  return [x, y, span].every(Number.isFinite) ? { place: [x, y], span } : null;
}

/**
 * The copies of each array, one list for each name. Those that differ first come first.
 * @param {Capture} capture
 * @returns {StateArray[][]}
 */
function seriesOf({ arrays, firstDifferingFrame }) {
  const names = new Set(arrays.map((array) => array.name));
  const series = [...names].map((name) => arrays.filter((array) => array.name === name));
  const differing = series.filter((copies) => differAt(copies, firstDifferingFrame));
  const others = series.filter((copies) => !differAt(copies, firstDifferingFrame));
  return [...differing, ...others];
}

/** A scrubber over every frame that has a picture or an array, and what it shows. */
class Player {
  button = element("button", { className: "play" }, "Play");
  scrubber = element("input", { type: "range", className: "scrubber", ariaLabel: "frame" });
  label = element("output", { className: "frame" });
  sign = element("output", { className: "loading", hidden: true });
  status = element("p", { className: "status" });
  plots = element("div", { className: "views" });

  isPlaying = false;
  addressTimer = 0;
  /** It settles once the last frame that was asked for is on show. */
  loading = Promise.resolve();

  /**
   * @param {Capture} capture It has at least one picture or array.
   * @param {Zoom | null} zoom
   */
  constructor(capture, zoom) {
    this.capture = capture;
    this.entries = [...capture.frames, ...capture.arrays];
    this.stops = [...new Set(this.entries.map((entry) => entry.frame))].sort((a, b) => a - b);
    this.shots = new Map(capture.frames.map((shot) => [shot.frame, shot]));
    /** The frames that Play goes through. */
    this.film = capture.frames.length > 0 ? [...this.shots.keys()] : this.stops;
    this.series = seriesOf(capture);
    this.views = new FrameViews(zoom, () => this.updateAddress());

    this.scrubber.max = `${this.stops.length - 1}`;
    this.scrubber.oninput = () => {
      this.setPlaying(false);
      this.goTo(this.frame());
    };
    this.button.onclick = () => this.playOrPause();
  }

  /**
   * @param {string | null} asked The frame that the address names.
   * @returns {HTMLElement[]} The player's parts, for the page.
   */
  open(asked) {
    let opening = this.capture.openingFrame ?? this.film[Math.floor(this.film.length / 2)];
    if (asked && Number.isFinite(Number(asked))) opening = nearest(this.entries, Number(asked)).frame;
    this.goTo(opening);
    // A link to a place is a link to the pictures, which a small screen has far down the page.
    if (this.views.zoom) this.loading.then(() => this.views.reveal());

    const parts = [];
    if (asked && Number(asked) !== opening) {
      parts.push(element("p", { className: "hint" }, `This capture has no frame ${asked}, so it opened on frame ${opening}.`));
    }
    parts.push(element("div", { className: "controls" }, this.button, this.scrubber, this.label, this.sign), this.status);
    if (this.shots.size > 0) parts.push(this.views.view);
    return [...parts, this.plots];
  }

  /** @returns {number} The scrubber's frame, which may not be on show yet. */
  frame() {
    return this.stops[this.scrubber.valueAsNumber];
  }

  /**
   * One frame loads at a time, so those that the scrubber passes meanwhile are skipped.
   * @param {number} frame
   */
  goTo(frame) {
    this.scrubber.valueAsNumber = this.stops.indexOf(frame);
    this.loading = this.loading.then(() => this.show());
    this.updateAddress();
  }

  /** It adds nothing to the history. Browsers refuse to do even that more than a few times a second. */
  updateAddress() {
    if (this.addressTimer) return;
    this.addressTimer = window.setTimeout(() => {
      this.addressTimer = 0;
      const link = linkTo(this.capture.name, this.frame(), this.views.zoom);
      if (this.scrubber.isConnected) window.history.replaceState(null, "", link);
    }, ADDRESS_DELAY);
  }

  /** Changes the label, the pictures and the plots to the scrubber's frame, once all of them have come. */
  async show() {
    const frame = this.frame();
    if (this.label.value === `frame ${frame}` || !this.scrubber.isConnected) return;
    const shot = this.shots.get(frame);

    this.sign.value = `Loading frame ${frame}…`;
    const signTimer = window.setTimeout(() => (this.sign.hidden = false), PATIENCE);
    const [pictures, figures] = await Promise.all([
      shot ? loadPictures(shot) : [],
      Promise.all(this.series.map((arrays) => loadPlot(nearest(arrays, frame), frame))),
    ]);
    window.clearTimeout(signTimer);
    this.sign.hidden = true;

    this.views.show(shot, pictures);
    this.plots.replaceChildren(...figures);
    this.label.value = `frame ${frame}`;

    let caption = shot ? `Picture: ${shot.caption}.` : "This frame has no picture.";
    if (shot && pictures.length === 0) caption += ` The file ${shot.pictures} cannot be loaded.`;
    this.status.replaceChildren(
      element("span", { className: "differs" }, differAt(this.capture.arrays, frame) ? "The state differs. " : ""),
      element("span", { className: shot?.differs ? "differs" : "" }, ...markUp(caption)),
    );
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.button.textContent = isPlaying ? "Pause" : "Play";
  }

  async playOrPause() {
    this.setPlaying(!this.isPlaying);
    while (this.isPlaying && this.scrubber.isConnected) {
      const from = this.frame();
      const to = this.film.find((frame) => frame > from) ?? this.film[0];
      const delay = this.delayBetween(from, to);
      await Promise.all([this.loading, new Promise((resolve) => window.setTimeout(resolve, delay))]);
      // Meanwhile the film may have been paused, or paused and begun again.
      if (this.isPlaying && from === this.frame()) this.goTo(to);
    }
  }

  /**
   * @param {number} from
   * @param {number} to
   * @returns {number} Milliseconds. A long gap is cut short, and the film rests before it starts again.
   */
  delayBetween(from, to) {
    const before = this.shots.get(from);
    const after = this.shots.get(to);
    if (!before || !after || after.seconds <= before.seconds) return REST;
    return Math.min(1000 * (after.seconds - before.seconds), LONGEST_DELAY);
  }
}

/**
 * @param {Capture} capture
 * @returns {HTMLElement}
 */
function verdictOn({ verdict, firstDifferingFrame: frame, frames, arrays }) {
  const label = element("span", { className: verdict }, VERDICTS[verdict]);
  if (verdict === "differs") {
    const parts = [];
    if (differAt(arrays, frame)) parts.push("the state");
    if (differAt(frames, frame)) parts.push("the picture");
    label.append(` from frame ${frame}, in ${parts.join(" and ")}`);
  }
  return label;
}

/**
 * The scene's own comment, why it is no match, and the lines that the command prints.
 * @param {Capture} capture
 * @returns {HTMLElement}
 */
function detailsOf({ name, comment, verdict, error, details }) {
  const lines = element("div", { className: "details" });
  if (comment) lines.append(element("p", { className: "comment" }, ...markUp(comment)));
  const reason = verdict === "still" ? WHY_STILL_IS_NO_MATCH : error;
  if (reason) lines.append(element("p", { className: "hint" }, ...markUp(reason)));
  for (const { phrases, isAdvice } of details) {
    const line = element("p", { className: isAdvice ? "hint" : "" });
    for (const { text, frame } of phrases) {
      if (frame === null) line.append(...markUp(text));
      else line.append(element("a", { href: linkTo(name, frame) }, text));
    }
    lines.append(line);
  }
  return lines;
}

/**
 * The same for `./a/b/` and `a/b`, so that a link does not depend on how the command was typed.
 * @param {string} name
 * @returns {string[]}
 */
function partsOf(name) {
  return name.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
}

/**
 * @param {string} name
 * @param {number} [frame]
 * @param {Zoom | null} [zoom]
 * @returns {string}
 */
function linkTo(name, frame, zoom) {
  let link = `#capture=${partsOf(name).map(encodeURIComponent).join("/")}`;
  if (frame !== undefined) link += `&frame=${frame}`;
  if (zoom) link += `&x=${zoom.place[0]}&y=${zoom.place[1]}&span=${zoom.span}`;
  return link;
}

/**
 * The frame that the capture opens on: its picture, or its plot if only the state differs there.
 * @param {Capture} capture
 * @returns {HTMLElement | string}
 */
function thumbnailOf({ verdict, openingFrame, thumbnail, frames, arrays }) {
  let src = thumbnail;
  if (!differAt(frames, openingFrame)) {
    src = arrays.find((array) => array.frame === openingFrame && array.differs)?.plot ?? thumbnail;
  }
  if (src) return element("img", { src, alt: `frame ${openingFrame}`, loading: "lazy" });
  return verdict === "error" ? "no result" : "state only";
}

/**
 * @param {Capture} capture
 * @returns {HTMLElement}
 */
function overviewRow(capture) {
  const href = linkTo(capture.name);
  return element(
    "li",
    {},
    element("a", { className: "thumbnail", href }, thumbnailOf(capture)),
    element("div", {}, element("a", { className: "name", href }, capture.name), ": ", verdictOn(capture)),
    detailsOf(capture),
  );
}

/**
 * @param {Summary} summary
 * @returns {HTMLElement[]}
 */
function overview({ tally, captures }) {
  /** @type {HTMLElement[]} */
  const parts = [element("h2", {}, tally)];
  for (const verdict of Object.keys(VERDICTS)) {
    const rows = captures.filter((capture) => capture.verdict === verdict).map(overviewRow);
    parts.push(element("ul", {}, ...rows));
  }
  return parts;
}

/**
 * @param {Capture} capture
 * @param {URLSearchParams} address Where to open.
 * @returns {HTMLElement}
 */
function pageOf(capture, address) {
  const back = element("a", { className: "back", href: "#" }, "← All captures");
  const heading = element("h2", {}, capture.name, ": ", verdictOn(capture));
  const page = element("section", {}, back, heading, detailsOf(capture));
  if (capture.frames.length + capture.arrays.length > 0) {
    const player = new Player(capture, zoomIn(address));
    page.append(...player.open(address.get("frame")));
  }
  return page;
}

/**
 * A tab has room for few letters, so the title starts with the name's last part, which tells most.
 * @param {Capture} capture
 * @returns {string}
 */
function titleOf({ name, comment, verdict }) {
  const title = `${partsOf(name).pop() ?? name}: ${VERDICTS[verdict]}`;
  return comment ? `${title}. ${comment}` : title;
}

/**
 * Shows the capture that the address names, or else the overview. One at a time keeps memory flat.
 * @param {Summary} summary
 */
function route(summary) {
  const address = new URLSearchParams(window.location.hash.slice(1));
  const name = address.get("capture");
  const capture = summary.captures.find((capture) => name !== null && linkTo(capture.name) === linkTo(name));
  const terms = summary.conditions.map((line) => element("p", {}, line));
  const main = document.querySelector("main");
  if (capture) {
    document.title = titleOf(capture);
    main?.replaceChildren(pageOf(capture, address), ...terms);
    window.scrollTo(0, 0);
  } else {
    document.title = `cocos-water: ${summary.tally}`;
    main?.replaceChildren(...overview(summary), ...terms);
    if (name !== null) main?.prepend(element("p", { className: "hint" }, `This report has no capture named ${name}.`));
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
  for (const json of text.trim().split("\n")) {
    const line = JSON.parse(json);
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
