// Reads out the time and value of a chart's point, under the pointer or by the arrow keys.

/**
 * @typedef {object} Point
 * @property {number} x In percent of the plot, like `y`.
 * @property {number} y
 * @property {string} reading
 * @property {Element} line
 */

/**
 * In order of time.
 * @param {Element} plot
 * @returns {Point[]}
 */
function pointsOf(plot) {
  const points = [...plot.querySelectorAll(".series")].flatMap((line) => {
    const readings = line.getAttribute("data-readings")?.split("|") ?? [];
    const places = [...(line.querySelector("polyline")?.points ?? [])];
    return places.map(({ x, y }, at) => ({ x, y, line, reading: `${line.getAttribute("data-label")}: ${readings[at]}` }));
  });
  return points.sort((left, right) => left.x - right.x);
}

/** @param {SVGSVGElement} plot */
function addReadout(plot) {
  const points = pointsOf(plot);
  const readout = document.createElement("output");
  const cursor = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  cursor.setAttribute("class", "cursor");
  cursor.setAttribute("r", "5");
  let current = 0;

  const select = (/** @type {number} */ at) => {
    const point = points[at];
    if (!point) return;
    current = at;
    cursor.setAttribute("cx", `${point.x}%`);
    cursor.setAttribute("cy", `${point.y}%`);
    point.line.append(cursor);
    readout.value = point.reading;
  };
  const selectNearest = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const { left, top, width, height } = plot.getBoundingClientRect();
    const distances = points.map(({ x, y }) => Math.hypot(left + (x * width) / 100 - clientX, top + (y * height) / 100 - clientY));
    select(distances.indexOf(Math.min(...distances)));
  };

  plot.before(readout);
  plot.tabIndex = 0;
  plot.addEventListener("pointermove", selectNearest);
  plot.addEventListener("pointerdown", selectNearest);
  plot.addEventListener("focus", () => select(current));
  plot.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: points.length - 1 }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    select(next);
  });
}

for (const plot of document.querySelectorAll("svg.plot")) {
  if (plot instanceof SVGSVGElement) addReadout(plot);
}
