// SPDX-License-Identifier: GPL-3.0-or-later

// Shows what Fireside has worked out: it places frames, and hides and reorders rows. Text from a
// profile only ever becomes text nodes and plain attributes.

"use strict";

/**
 * The page's JSON. Texts are numbers of the template's elements, and a parent precedes its children.
 * @typedef {[entry: number, label: number, tail: number, whole: number, cause: number,
 *            matched: number]} NameData
 * @typedef {[width: number, color: number, figure: number]} Look
 * @typedef {[parent: number, name: number, figures: number, pin: number, ...looks: Look[]]} FrameData
 * @typedef {{anchor: number, names: NameData[], frames: FrameData[]}} Data
 */

/**
 * A frame without a name stands for frames that are left out. It has a look for each panel.
 * @typedef {{entry: number, label: string, tail: string, whole: string, cause: number,
 *            wasMatched: boolean, matched: boolean}} Name
 * @typedef {{parent: Frame | null, children: Frame[], depth: number, name: Name | undefined,
 *            figures: string, pin: number, looks: Look[]}} Frame
 * @typedef {{frame: Frame, x: number, width: number, element: HTMLElement}} Box
 * @typedef {{element: HTMLElement, index: number, boxes: Box[]}} Panel
 */

const MIN_LABEL_WIDTH = 24;
const LABEL_PADDING = 8;
const FIGURE_GAP = 12;
const TOOLTIP_GAP = 12;

/** @param {string} selector */
function findAll(selector) {
  return /** @type {HTMLElement[]} */ (Array.from(document.querySelectorAll(selector)));
}

/** @param {string} tag @param {string} text */
function make(tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

const search = /** @type {HTMLInputElement} */ (findAll("#search")[0]);
const [tooltip] = findAll("#tooltip");
const [resetButton] = findAll("#reset");
const rows = findAll("tbody tr");
const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @type {Panel[]} */
const panels = findAll(".panel").map((element, index) => ({ element, index, boxes: [] }));
/** @type {string[]} */
let texts = [];
/** @type {Name[]} */
let names = [];
/** @type {Frame[]} */
const allFrames = [];
/** The frame that fills the graph.
 * @type {Frame} */
let anchor;
/** The frame that the keys act on.
 * @type {Frame} */
let current;
let drawnWidth = 0;

function readFrames() {
  const template = /** @type {HTMLTemplateElement} */ (findAll("#texts")[0]);
  /** @type {Data} */
  const data = JSON.parse(findAll("#frames")[0].textContent || "");

  texts = Array.from(template.content.children, (element) => element.textContent || "");
  names = data.names.map(([entry, label, tail, whole, cause, matched]) => ({
    entry,
    label: texts[label],
    tail: texts[tail],
    whole: texts[whole],
    cause,
    wasMatched: matched !== 0,
    matched: false,
  }));
  for (const [number, name, figures, pin, ...looks] of data.frames) {
    const parent = allFrames.length > 0 ? allFrames[number] : null;
    const depth = parent ? parent.depth + 1 : 0;
    /** @type {Frame} */
    const frame = {
      parent, children: [], depth, name: names[name], figures: texts[figures], pin, looks,
    };
    if (parent) parent.children.push(frame);
    allFrames.push(frame);
  }
  anchor = current = allFrames[data.anchor];
}

// Drawing

function listShownPanels() {
  return panels.filter((panel) => panel.element.offsetParent !== null);
}

/** The frame's width in the panel where it is widest.
 * @param {Frame} frame @param {Panel[]} shown */
function getSpan(frame, shown) {
  return Math.max(...shown.map((panel) => frame.looks[panel.index][0]));
}

/** @param {Frame} frame */
function describe(frame) {
  return frame.name ? `${frame.name.whole}\n${frame.figures}` : frame.figures;
}

/** A name loses its scopes and arguments before its own end.
 * @param {Box} box @param {Name} name @param {string} figure */
function addLabel({ element, width }, name, figure) {
  const room = width - LABEL_PADDING;
  const needed = ruler.measureText(name.label).width * (name.cause ? 1.15 : 1);

  element.classList.add("named");
  element.append(make("span", needed <= room ? name.label : name.tail));
  if (needed + FIGURE_GAP + ruler.measureText(figure).width <= room) {
    element.append(make("span", figure));
  }
}

/** @param {Panel} panel @param {Frame} frame @param {number} x @param {number} width */
function addBox(panel, frame, x, width) {
  const [, color, figure] = frame.looks[panel.index];
  const element = make("div", "");
  const box = { frame, x, width, element };
  const pixels = Math.round(x + width) - Math.round(x);
  const name = frame.name;

  element.id = `frame-${panel.index}-${panel.boxes.length}`;
  element.className = `frame c${color}`;
  element.style.left = `${Math.round(x)}px`;
  element.style.width = `${Math.max(pixels - (pixels >= 3 ? 1 : 0), 1)}px`;
  element.style.setProperty("--depth", String(frame.depth));
  element.setAttribute("role", "treeitem");
  element.setAttribute("aria-level", String(frame.depth + 1));
  element.setAttribute("aria-label", describe(frame));
  element.onpointermove = (event) => showTooltip(frame, event.clientX, event.clientY);
  element.onclick = () => zoom(frame);

  if (!name) element.classList.add("left-out");
  else if (search.value) element.classList.add(name.matched ? "matched" : "unmatched");
  if (name && name.cause) element.classList.add(name.cause > 0 ? "worse" : "better");
  if (frame.pin) element.appendChild(make("b", String(frame.pin))).className = "badge";
  if (name && width >= MIN_LABEL_WIDTH) addLabel(box, name, texts[figure]);
  panel.boxes.push(box);
}

/** Adds boxes depth first, which is the order that a screen reader expects of a tree.
 * @param {Panel} panel @param {number} scale */
function layOut(panel, scale) {
  const getWidth = (/** @type {Frame} */ frame) => frame.looks[panel.index][0] * scale;
  const callers = [];
  const waiting = [{ frame: anchor, x: 0 }];

  for (let frame = anchor.parent; frame; frame = frame.parent) callers.push(frame);
  for (const frame of callers.reverse()) {
    const width = Math.min(getWidth(frame), drawnWidth);
    if (width > 0) addBox(panel, frame, 0, width);
  }
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const children = [];
    let x = next.x;

    if (getWidth(next.frame) > 0) addBox(panel, next.frame, x, getWidth(next.frame));
    for (const frame of next.frame.children) {
      if (getWidth(frame) >= 1) children.push({ frame, x });
      x += getWidth(frame);
    }
    waiting.push(...children.reverse());
  }
}

function draw() {
  const shown = listShownPanels();
  if (shown.length === 0) return;

  while (anchor.parent && getSpan(anchor, shown) === 0) anchor = anchor.parent;
  drawnWidth = shown[0].element.clientWidth;
  const scale = drawnWidth / (getSpan(anchor, shown) || 1);
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  for (const panel of shown) {
    panel.boxes = [];
    layOut(panel, scale);
  }
  const depth = shown
    .flatMap((panel) => panel.boxes)
    .reduce((most, box) => Math.max(most, box.frame.depth), 0);
  for (const { element, boxes } of shown) {
    const fragment = document.createDocumentFragment();

    for (const box of boxes) fragment.append(box.element);
    element.replaceChildren(fragment);
    element.style.height = `calc(${depth + 1} * var(--row))`;
  }
  shown.forEach(markCurrent);
  resetButton.setAttribute("aria-disabled", String(!anchor.parent));
}

/** @param {Frame} frame @param {number} x @param {number} y */
function showTooltip(frame, x, y) {
  tooltip.textContent = describe(frame);
  tooltip.hidden = false;

  const { clientWidth, clientHeight } = document.documentElement;
  const below = y + TOOLTIP_GAP;
  const above = Math.max(y - 2 * TOOLTIP_GAP - tooltip.offsetHeight, 0);
  tooltip.style.left = `${Math.max(Math.min(x, clientWidth - tooltip.offsetWidth - 8), 0)}px`;
  tooltip.style.top = `${below + tooltip.offsetHeight <= clientHeight ? below : above}px`;
}

function hideTooltip() {
  tooltip.hidden = true;
}

// Moving about

/** The box of the current frame, or else of its nearest caller that has one.
 * @param {Panel} panel */
function findCurrent(panel) {
  for (let frame = /** @type {Frame | null} */ (current); frame; frame = frame.parent) {
    const wanted = frame;
    const box = panel.boxes.find((other) => other.frame === wanted);
    if (box) return box;
  }
  return undefined;
}

/** @param {Panel} panel */
function markCurrent(panel) {
  const marked = findCurrent(panel);

  for (const box of panel.boxes) box.element.classList.toggle("current", box === marked);
  panel.element.setAttribute("aria-activedescendant", marked ? marked.element.id : "");
}

/** Brings the current frame into sight, with its figures.
 * @param {Panel} panel */
function presentCurrent(panel) {
  const box = findCurrent(panel);
  if (!box) return;

  markCurrent(panel);
  box.element.scrollIntoView({ block: "nearest" });
  const { left, bottom } = box.element.getBoundingClientRect();
  showTooltip(box.frame, left, bottom);
}

/** Scrolls the graphs so that the anchor is near the edge, and what it calls is in sight. */
function scrollToAnchor() {
  for (const panel of listShownPanels()) {
    const scroller = /** @type {HTMLElement} */ (panel.element.closest(".scroller"));
    const row = parseFloat(getComputedStyle(scroller).getPropertyValue("--row"));
    const distance = Math.max(anchor.depth - 3, 0) * row;

    scroller.scrollTop = scroller.classList.contains("rises") ? -distance : distance;
  }
}

/** The cause of a change is what the reader looks for, and in a deep graph it is far from the root. */
function scrollToCause() {
  const [cause] = listShownPanels()
    .flatMap((panel) => panel.boxes)
    .filter(({ frame }) => frame.name && frame.name.cause && frame.depth >= anchor.depth)
    .sort((a, b) => b.width - a.width);

  scrollToAnchor();
  if (!cause) return;

  const scroller = /** @type {HTMLElement} */ (cause.element.closest(".scroller"));
  const { top, bottom } = scroller.getBoundingClientRect();
  const { y, height } = cause.element.getBoundingClientRect();
  if (y < top || y + height > bottom) scroller.scrollTop += y - (top + bottom) / 2;
}

/** @param {Frame} frame */
function zoom(frame) {
  anchor = current = frame;
  hideTooltip();
  draw();
  scrollToAnchor();
}

/** @param {Panel} panel @param {Box} box @param {string} key */
function findNeighbour(panel, box, key) {
  const outwards = panel.element.closest(".rises") ? "ArrowUp" : "ArrowDown";
  const row = panel.boxes.filter((other) => other.frame.depth === box.frame.depth);

  if (key === "ArrowLeft") return row[row.indexOf(box) - 1];
  if (key === "ArrowRight") return row[row.indexOf(box) + 1];
  return panel.boxes.find((other) =>
    key === outwards ? other.frame.parent === box.frame : other.frame === box.frame.parent
  );
}

/** @param {Panel} panel @param {KeyboardEvent} event */
function handleKey(panel, event) {
  const box = findCurrent(panel);
  if (!box || event.ctrlKey || event.altKey || event.metaKey) return;

  if (event.key.startsWith("Arrow")) current = (findNeighbour(panel, box, event.key) || box).frame;
  else if (event.key === "Enter" || event.key === " ") zoom(box.frame);
  else if (event.key === "Escape" || event.key === "Home") zoom(allFrames[0]);
  else return;
  event.preventDefault();
  presentCurrent(panel);
}

/** The frames in the graphs that are shown whose names pass, widest first.
 * @param {(name: Name) => boolean} test */
function listFrames(test) {
  const shown = listShownPanels();
  return allFrames
    .filter((frame) => frame.name && test(frame.name) && getSpan(frame, shown) > 0)
    .sort((a, b) => getSpan(b, shown) - getSpan(a, shown));
}

/** Makes the name in a row or a note a button that zooms in on its widest frame.
 * @param {HTMLElement} item */
function linkToFrame(item) {
  const label = /** @type {HTMLElement} */ (item.querySelector("span"));
  const button = make("button", label.textContent || "");

  label.replaceWith(button);
  button.onclick = () => {
    const [frame] = listFrames((name) => name.entry === Number(item.dataset.entry));
    const panel = frame && listShownPanels().find((one) => frame.looks[one.index][0] > 0);
    if (!panel) return;

    zoom(frame);
    findAll("#flames")[0].scrollIntoView({ block: "nearest" });
    panel.element.focus({ preventScroll: true });
  };
}

/** @param {HTMLElement} chosen */
function showView(chosen) {
  for (const button of findAll("[data-view]")) {
    button.setAttribute("aria-pressed", String(button === chosen));
    findAll(`#${button.dataset.view}`)[0].hidden = button !== chosen;
  }
}

function setUpFlames() {
  readFrames();
  for (const panel of panels) {
    panel.element.onkeydown = (event) => handleKey(panel, event);
    panel.element.onpointerleave = panel.element.onblur = hideTooltip;
    panel.element.onfocus = () => {
      if (panel.element.matches(":focus-visible")) presentCurrent(panel);
    };
  }
  for (const button of findAll("[data-view]")) {
    button.onclick = () => {
      showView(button);
      draw();
      scrollToCause();
    };
  }
  findAll("[aria-pressed=true]").forEach(showView);
  resetButton.onclick = () => zoom(allFrames[0]);

  const drawn = new Set(names.map((name) => name.entry));
  findAll("[data-entry]")
    .filter((item) => drawn.has(Number(item.dataset.entry)))
    .forEach(linkToFrame);

  // A scroll bar that comes or goes changes the width too, so the window's size does not tell.
  const observer = new ResizeObserver(() => requestAnimationFrame(drawIfResized));
  for (const panel of panels) observer.observe(panel.element);
}

function drawIfResized() {
  if (listShownPanels()[0].element.clientWidth !== drawnWidth) draw();
}

// Searching and sorting

/** The search that the page came with may be a regular expression, so its matches came too. */
function applySearch() {
  const text = search.value;
  const isOriginal = text !== "" && text === search.defaultValue;
  const ignoresCase = text === text.toLowerCase();
  const holds = (/** @type {string} */ name) =>
    (ignoresCase ? name.toLowerCase() : name).includes(text);
  const found = new Set();
  const [status] = findAll("#found");

  for (const name of names) {
    name.matched = isOriginal ? name.wasMatched : name.entry >= 0 && holds(name.whole);
    if (name.matched) found.add(name.entry);
  }
  for (const row of rows) {
    const cell = /** @type {HTMLElement} */ (row.firstElementChild);
    const name = cell.title || (cell.lastElementChild || cell).textContent || "";

    row.hidden = !(isOriginal ? "match" in row.dataset : holds(name));
    if (!row.hidden) found.add(Number(row.dataset.entry));
  }
  status.textContent = text ? `${status.dataset.label} ${found.size}` : "";
  draw();
}

/** @param {number} step */
function zoomToMatch(step) {
  const matches = search.value ? listFrames((name) => name.matched) : [];
  const place = matches.indexOf(anchor);

  if (matches.length > 0) {
    zoom(matches[place < 0 ? 0 : (place + step + matches.length) % matches.length]);
  }
}

/** @param {HTMLElement} title */
function sortBy(title) {
  const before = title.getAttribute("aria-sort");
  const reversed = before === "ascending" ? "descending" : "ascending";
  const direction = (before ? reversed : title.dataset.first) || "";
  const byEntry = new Map(rows.map((row) => [row.dataset.entry, row]));
  const [body] = findAll("tbody");

  for (const other of findAll("[aria-sort]")) other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", direction);
  for (const entry of (title.dataset[direction] || "").split(" ")) {
    const row = byEntry.get(entry);
    if (row) body.append(row);
  }
  findAll(".table")[0].scrollTop = 0;
}

for (const title of findAll("th[data-first]")) title.onclick = () => sortBy(title);
search.oninput = applySearch;
search.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Enter") zoomToMatch(event.shiftKey ? -1 : 1);
};
document.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
  search.select();
};

if (panels.length > 0) setUpFlames();
applySearch();
scrollToCause();
