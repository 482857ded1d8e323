// Tells the numbers of the picture that it lies over. chart.py is the other end, and plots/pictures.py says what
// the kernel sends. Places are shares of the picture's width and height, and distances are in pixels.
//
// A cursor is a place in a panel. Both kinds of panel answer the same questions about one:
// `at` a pointer, `enter` from above or below, `move` by keys (null past the top or bottom), and `read`.

const SLACK = 10; // how far outside a panel, or a spot, the pointer still counts
const GAP = 12; // between the read-out and what it tells of
const FLOOR = 22; // kept clear for the Download button
const SAME_PLACE = 0.5; // curves that are closer than this coincide
const HELP = "Chart. The arrow keys read its numbers, and Escape closes the read-out.";

const clamp = (number, low, high) => Math.max(low, Math.min(high, number));
const least = (items, size) => items.reduce((best, item) => (size(item) < size(best) ? item : best), items[0]);
const outside = (number, low, high) => Math.max(0, low - number, number - high);

function distance(box, { left, top, width, height }) {
  return Math.hypot(outside(left, box.left, box.right) * width, outside(top, box.top, box.bottom) * height);
}

function numberText(number, decimals = 2) {
  const digits = Math.abs(number) < 1 ? { maximumSignificantDigits: decimals + 1 } : { maximumFractionDigits: decimals };
  return (number + 0).toLocaleString("en-US", digits);
}

// 0% and 100% are kept for what is impossible and what is certain, give or take a float's rounding.
function percentText(chance) {
  if (chance > 0 && chance < 0.00005) return "<0.01%";
  if (chance >= 0.99995 && chance < 1 - 1e-12) return ">99.99%";
  return `${(100 * chance).toFixed(2)}%`;
}

// Lines. A cursor is an x, and the name of a curve.
class CurvePanel {
  constructor(panel, nextPoint) {
    Object.assign(this, panel);
    const lefts = new Map();
    for (const curve of this.curves) {
      const points = Array.from({ length: curve.count }, nextPoint).filter(({ y }) => Number.isFinite(y));
      curve.points = new Map(points.map((point) => [point.x, point]));
      for (const point of points) lefts.set(point.x, point.left);
    }
    this.stops = [...lefts].map(([x, left]) => ({ x, left })).sort((a, b) => a.left - b.left);
    this.isEmpty = !this.stops.length;
  }

  // The curves that have a value at an x, the highest first.
  ranked(x) {
    const present = this.curves.filter((curve) => curve.points.has(x));
    return present.map((curve) => ({ ...curve, ...curve.points.get(x) })).sort((a, b) => b.y - a.y);
  }

  stopNear(x) {
    return least(this.stops, (stop) => Math.abs(stop.x - x));
  }

  at(pointer, chosen) {
    const label = this.labels?.find(({ box }) => distance(box, pointer) <= 1);
    const named = this.curves.find(({ name }) => name === label?.name);
    const end = this.stops.findLast(({ x }) => named?.points.has(x));
    if (end) return { x: end.x, name: named.name };
    if (distance(this.box, pointer) > SLACK) return null;
    const away = (stop) => (stop.left - pointer.left) * pointer.width;
    // A step holds its value until the next x, so the x that counts is the last one passed.
    const passed = this.curves[0].stepped && this.stops.findLast((stop) => away(stop) <= 3);
    const stop = passed || least(this.stops, (each) => Math.abs(away(each)));
    const beyond = this.stops[this.stops.indexOf(stop) - Math.sign(away(stop))];
    const topOf = (curve) => {
      const next = !curve.stepped && curve.points.get(beyond?.x);
      if (!next) return curve.top;
      return curve.top + ((next.top - curve.top) * (pointer.left - curve.left)) / (next.left - curve.left);
    };
    const curves = this.ranked(stop.x);
    const nearest = least(curves, (curve) => Math.abs(topOf(curve) - pointer.top));
    const together = curves.filter((curve) => Math.abs(topOf(curve) - topOf(nearest)) * pointer.height < SAME_PLACE);
    const turn = together.findIndex(({ name }) => name === chosen) + 1;
    return { x: stop.x, name: together[turn % together.length].name };
  }

  enter(down, from) {
    const { x } = from?.x === undefined ? this.stops[0] : this.stopNear(from.x);
    return { x, name: this.ranked(x).at(down > 0 ? 0 : -1).name };
  }

  move(cursor, along, down) {
    const place = this.stops.indexOf(this.stopNear(cursor.x));
    const { x } = this.stops[clamp(place + along, 0, this.stops.length - 1)];
    const curves = this.ranked(x);
    const curve = curves[Math.max(0, curves.findIndex(({ name }) => name === cursor.name)) + down];
    return curve ? { x, name: curve.name } : null;
  }

  read(cursor) {
    const { x, name } = this.move(cursor, 0, 0);
    const curves = this.ranked(x);
    const lines = [];
    for (const curve of curves) {
      const value = this.percent ? percentText(curve.y) : numberText(curve.y);
      if (lines.at(-1)?.value !== value) lines.push({ value, curves: [] });
      lines.at(-1).curves.push(curve);
    }
    const { left, top } = curves.find((curve) => curve.name === name);
    const line = lines.find((each) => each.curves.some((curve) => curve.name === name));
    const others = line.curves.map((curve) => curve.name).filter((each) => each !== name);
    const heading = `${this.x.charAt(0).toUpperCase()}${this.x.slice(1)} ${numberText(x, 4)}`.trim();
    const said = `${name} ${line.value}${others.length ? `, the same as ${others.join(", ")}` : ""}`;
    return {
      name,
      heading,
      lines,
      mark: { ...this.box, left, right: left },
      dot: { left, top },
      speech: `${said}. ${heading}. ${this.title}`,
    };
  }
}

// Cells or bars. A cursor is the name of a row, and a place along it.
class SpotPanel {
  constructor(panel) {
    Object.assign(this, panel);
  }

  find({ name, along }) {
    const row = this.rows.find((each) => each.name === name) ?? this.rows[0];
    return { row, spot: row.spots[clamp(along, 0, row.spots.length - 1)] };
  }

  at(given) {
    // A row's name, on the left, counts as its first spot.
    const pointer = { ...given, left: Math.max(given.left, this.box.left) };
    const spots = this.rows.flatMap(({ name, spots }) => spots.map(({ box }, along) => ({ name, along, box })));
    const nearest = least(spots, ({ box }) => distance(box, pointer));
    return distance(nearest.box, pointer) <= SLACK ? nearest : null;
  }

  enter(down) {
    return { name: this.rows.at(down > 0 ? 0 : -1).name, along: 0 };
  }

  move(cursor, along, down) {
    const { row, spot } = this.find(cursor);
    const next = this.rows[this.rows.indexOf(row) + down];
    if (!next) return null;
    const level = down ? least(next.spots, ({ box }) => Math.abs(box.left - spot.box.left)) : spot;
    return { name: next.name, along: clamp(next.spots.indexOf(level) + along, 0, next.spots.length - 1) };
  }

  read(cursor) {
    const { row, spot } = this.find(cursor);
    const speech = [row.name, spot.place || this.title, spot.text].join(". ");
    return { name: row.name, heading: row.name, aside: spot.place, text: spot.text, mark: spot.box, speech };
  }
}

function panelsOf({ panels, points }) {
  let offset = -8;
  const next = () => points.getFloat64((offset += 8), true);
  const nextPoint = () => ({ x: next(), y: next(), left: next(), top: next() });
  return JSON.parse(panels ?? "[]")
    .map((panel) => (panel.rows ? new SpotPanel(panel) : new CurvePanel(panel, nextPoint)))
    .filter((panel) => !panel.isEmpty);
}

// Text that is appended stays text, whatever a user has put in it.
function element(tag, name, ...children) {
  const made = Object.assign(document.createElement(tag), { className: `rl-chart-${name}` });
  made.append(...children);
  return made;
}

function lineOf({ value, curves }, stressed) {
  const names = curves.map((curve) => {
    const swatch = element("i", "swatch");
    swatch.style.background = curve.colour;
    const name = element("span", "name", swatch, curve.name);
    name.classList.toggle("rl-chart-aimed", curve.name === stressed);
    return name;
  });
  return element("div", "line", element("span", "value", value), element("span", "names", ...names));
}

function placeAt(part, { left, top, right = left, bottom = top }) {
  const shares = { left, top, width: right - left, height: bottom - top };
  for (const [side, share] of Object.entries(shares)) part.style[side] = `${100 * share}%`;
}

// Below or above a panel of curves where there is room, so as to hide none of them; and otherwise beside the mark.
function topOfReadout({ mark, dot }, own, height) {
  const lowest = height - FLOOR - own;
  const clear = dot ? [mark.bottom * height + GAP, mark.top * height - 2 * GAP - own] : [];
  const beside = clamp(((mark.top + mark.bottom) * height - own) / 2, 0, lowest);
  return clear.find((top) => top >= 0 && top <= lowest) ?? beside;
}

// Draws a reading on the surface, with the read-out on whichever side of its mark has more room.
function paint(surface, reading, title, hint) {
  const { width, height } = surface.getBoundingClientRect();
  const mark = element("div", reading.dot ? "guide" : "frame");
  placeAt(mark, reading.mark);
  const list = element("div", "list", ...(reading.lines?.map((line) => lineOf(line, reading.name)) ?? [reading.text]));
  const heading = element("div", "heading", element("b", "place", reading.heading), " ", reading.aside || title);
  const footer = element("div", "hint", hint);
  const readout = element("div", "readout", heading, list, footer);
  readout.ariaHidden = "true";
  surface.replaceChildren(mark, readout);
  if (reading.dot) {
    placeAt(surface.insertBefore(element("div", "dot"), readout), reading.dot);
    list.style.setProperty("--rl-digits", Math.max(...reading.lines.map(({ value }) => value.length)));
  }

  const [before, after] = [reading.mark.left * width - GAP, (1 - reading.mark.right) * width - GAP];
  readout.style.maxWidth = `${clamp(Math.max(before, after), 180, 300)}px`;
  readout.style.maxHeight = `${height - FLOOR}px`;
  const overflows = () => list.scrollHeight > list.clientHeight + 1;
  if (overflows()) list.classList.add("rl-chart-crowded");
  if (overflows()) {
    footer.prepend("Move up or down for more. ");
    const aimed = list.querySelector(".rl-chart-aimed");
    list.scrollTop = (aimed?.offsetTop ?? 0) - list.clientHeight / 2;
  }
  const left = after >= before ? width - after : before - readout.offsetWidth;
  readout.style.left = `${clamp(left, 0, width - readout.offsetWidth)}px`;
  readout.style.top = `${topOfReadout(reading, readout.offsetHeight, height)}px`;
}

function save(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${name || "chart"}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// How far each key moves along a curve, and down among the curves.
const MOVES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};
const PANEL_MOVES = { PageUp: -1, PageDown: 1 };

function render({ model, el }) {
  const surface = Object.assign(element("div", "surface"), { tabIndex: 0, role: "application", ariaLabel: HELP });
  // Otherwise JupyterLab takes the arrows to move among cells, and Enter to edit one.
  el.dataset.lmSuppressShortcuts = "true";
  const speaker = Object.assign(element("div", "speaker"), { ariaLive: "polite" });
  const download = Object.assign(element("button", "download", "Download"), { title: "These numbers, as CSV" });
  el.append(surface, speaker, download);

  let decoded = null; // worked out when first needed, since most pictures are never pointed at
  const panels = () => (decoded ??= panelsOf(model.get("content")));
  let pointer = null; // null while the keyboard leads
  let cursor = null; // null while the read-out is closed
  let panelIndex = 0;
  let chosen = model.get("content").chosen;
  let awaitsCsv = false; // every view of this chart hears the answer, and only the one that asked saves it

  const canChoose = (reading) => Boolean(model.get("content").can_choose && reading?.name);
  const read = () => cursor && panels()[panelIndex]?.read(cursor);

  function refresh() {
    if (pointer) {
      const panel = least(panels(), ({ box }) => distance(box, pointer));
      panelIndex = panels().indexOf(panel);
      cursor = panel?.at(pointer, chosen) ?? null;
    }
    const reading = read();
    surface.classList.toggle("rl-chart-chooses", canChoose(reading));
    speaker.textContent = reading && !pointer ? reading.speech : "";
    if (!reading) return surface.replaceChildren();
    const offers = canChoose(reading) && reading.name !== chosen;
    const hint = offers ? `${pointer ? "A click" : "Enter"} chooses ${reading.name}` : "";
    paint(surface, reading, panels()[panelIndex].title, hint);
  }

  function close() {
    pointer = cursor = null;
    refresh();
  }

  function follow({ clientX, clientY }) {
    const { left, top, width, height } = surface.getBoundingClientRect();
    pointer = { left: (clientX - left) / width, top: (clientY - top) / height, width, height };
    refresh();
  }

  function choose() {
    const reading = read();
    if (!canChoose(reading)) return;
    chosen = reading.name;
    model.send({ event: "choose", name: chosen });
  }

  function enterPanel(index, down) {
    if (!panels()[index]) return;
    panelIndex = index;
    cursor = panels()[index].enter(down, cursor);
  }

  function press(key) {
    if (key === "Escape") return close();
    if (key === "Enter") return choose();
    pointer = null;
    if (!read()) {
      enterPanel(0, 1);
    } else if (key in PANEL_MOVES) {
      enterPanel(panelIndex + PANEL_MOVES[key], 1);
    } else {
      const [along, down] = MOVES[key];
      const moved = panels()[panelIndex].move(cursor, along, down);
      if (moved) cursor = moved;
      else enterPanel(panelIndex + down, down);
    }
    refresh();
  }

  surface.addEventListener("pointermove", follow);
  surface.addEventListener("pointerleave", () => pointer && close());
  surface.addEventListener("click", (event) => {
    follow(event);
    choose();
  });
  surface.addEventListener("focus", () => !pointer && surface.matches(":focus-visible") && press("Home"));
  surface.addEventListener("blur", () => !pointer && close());
  surface.addEventListener("keydown", (event) => {
    const isOurs = event.key in MOVES || event.key in PANEL_MOVES || ["Enter", "Escape"].includes(event.key);
    if (!isOurs || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    press(event.key);
  });

  download.addEventListener("click", () => {
    awaitsCsv = true;
    model.send({ event: "download" });
  });
  model.on("msg:custom", (_message, [bytes]) => {
    if (awaitsCsv) save(bytes, panels().map(({ title }) => title).join(", "));
    awaitsCsv = false;
  });

  function update() {
    decoded = null;
    chosen = model.get("content").chosen ?? chosen;
    download.hidden = !model.get("content").can_download;
    refresh();
  }
  model.on("change:content", update);
  update();
}

export default { render };
