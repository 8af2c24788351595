// Searches, filters and sorts the index. Every case has its row in the page, but only those in view are laid out.

import { changeFilters, linkedFilters, searchFor, showCount, startFilters } from "./filters.js";

const PAGE_ROWS = 100;
const DEFAULT_ORDER = "-date";
/** The words of these columns, the least urgent first. */
const RANKS = ["", "clear", "inconclusive", "fault", "warning", "error", "critical"];
/** A first click on these headings puts the newest or worst on top. */
const DESCENDING_FIRST = ["date", "verdict", "severity"];

const headings = [...document.querySelectorAll("th[data-sort]")];
const columns = headings.map((heading) => heading.getAttribute("data-sort") ?? "");
const byName = new Intl.Collator("en", { numeric: true }).compare;
const paging = document.querySelector(".paging");

class Case {
  /** @type {Record<string, string>} */
  #cells = {};
  #text = "";

  /** @param {Element} row */
  constructor(row) {
    this.row = row;
  }

  /**
   * @param {string} column
   * @returns {string}
   */
  cell(column) {
    return (this.#cells[column] ??= this.#read(column));
  }

  /** @param {string} column */
  #read(column) {
    const cell = this.row.children[columns.indexOf(column)];
    return cell?.getAttribute("data-key") ?? cell?.textContent ?? "";
  }

  get rule() {
    return this.row.getAttribute("data-cause");
  }

  /** What a search looks in: the cells, the rule and the cluster's id. */
  get text() {
    const id = () => this.row.querySelector("[title]")?.getAttribute("title");
    return (this.#text ||= [...columns.map((column) => this.cell(column)), this.rule, id()].join(" ").toLowerCase());
  }
}

const cases = [...document.querySelectorAll(".cases tbody tr")].map((row) => new Case(row));
/** @type {Map<string, Case[]>} */
const orders = new Map([[DEFAULT_ORDER, cases]]);

/**
 * Each value of a column once, in rising order.
 * @param {string} column
 * @returns {string[]}
 */
function valuesOf(column) {
  const values = [...new Set(cases.map((each) => each.cell(column)))].filter(Boolean);
  if (column === "date") return values.sort();
  if (column === "verdict" || column === "severity") return RANKS.filter((word) => values.includes(word));
  return values.sort(byName);
}

/**
 * Cases without a value come last either way, and equal ones stay newest first.
 * @param {string} order A column, after a minus sign if it falls.
 * @returns {Case[]}
 */
function sorted(order) {
  const known = orders.get(order);
  if (known) return known;
  const column = order.replace(/^-/, "");
  const values = order === column ? valuesOf(column) : valuesOf(column).reverse();
  const places = new Map(values.map((value, place) => [value, place]));
  const placeOf = (/** @type {Case} */ each) => places.get(each.cell(column)) ?? values.length;
  const inOrder = cases.toSorted((left, right) => placeOf(left) - placeOf(right));
  orders.set(order, inOrder);
  return inOrder;
}

/**
 * @param {URLSearchParams} wanted
 * @returns {(each: Case) => boolean}
 */
function matcher(wanted) {
  const exact = [...wanted].filter(([name]) => ["verdict", "severity", "cluster", "version"].includes(name));
  const [rule, since, isFound] = [wanted.get("cause"), wanted.get("since"), searchFor(wanted)];
  return (each) =>
    exact.every(([column, value]) => each.cell(column) === value) &&
    (!rule || each.rule === rule) &&
    (!since || each.cell("date") >= since) &&
    isFound(() => each.text);
}

/** @param {URLSearchParams} wanted */
function showCases(wanted) {
  const order = wanted.get("sort") ?? DEFAULT_ORDER;
  const matching = sorted(order).filter(matcher(wanted));
  const shown = matching.slice(0, Math.max(Number(wanted.get("rows")) || 0, PAGE_ROWS));
  document.querySelector(".cases tbody")?.replaceChildren(...shown.map(({ row }) => row));
  for (const [at, heading] of headings.entries()) {
    heading.ariaSort = { [`${columns[at]}`]: "ascending", [`-${columns[at]}`]: "descending" }[order] ?? null;
  }
  showCount(matching.length, cases.length);
  paging?.toggleAttribute("hidden", shown.length === matching.length);
  paging?.querySelector("span")?.replaceChildren(`The first ${shown.length.toLocaleString("en")} are shown.`);
}

/** @param {string} column */
function sortBy(column) {
  const [first, second] = DESCENDING_FIRST.includes(column) ? [`-${column}`, column] : [column, `-${column}`];
  const order = (linkedFilters().get("sort") ?? DEFAULT_ORDER) === first ? second : first;
  changeFilters({ sort: order === DEFAULT_ORDER ? "" : order }, "pushState");
}

function showMore() {
  const shown = document.querySelectorAll(".cases tbody tr").length;
  changeFilters({ rows: String(shown + 2 * PAGE_ROWS) }, "replaceState");
  document.querySelectorAll(".cases tbody tr")[shown]?.querySelector("a")?.focus({ preventScroll: true });
}

document.querySelector(".rest")?.remove();
for (const column of ["cluster", "version"]) {
  const menu = document.querySelector(`select[name=${column}]`);
  for (const value of valuesOf(column)) menu?.append(new Option(value, value));
}
for (const [at, heading] of headings.entries()) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(columns[at] ?? ""));
  heading.append(button);
}
paging?.querySelector("button")?.addEventListener("click", showMore);
startFilters(showCases);
