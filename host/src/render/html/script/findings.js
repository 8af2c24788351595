// Filters the findings with their rows and charts, and unfolds the one that a link points to.

import { linkedFilters, searchFor, showCount, startFilters } from "./filters.js";

const findings = [...document.querySelectorAll(".finding")].map((card) => ({
  card,
  state: card.getAttribute("data-kind"),
  nodes: [...card.querySelectorAll(".nodes > span")].map((node) => node.textContent),
  text: ownText(card).toLowerCase(),
}));

/**
 * Without the lines around its quotes, which are of anything that happened at the time.
 * @param {Element} card
 * @returns {string}
 */
function ownText(card) {
  const copy = document.importNode(card, true);
  for (const other of copy.querySelectorAll(".surroundings > :not(summary), .opener, .permalink")) other.remove();
  return copy.textContent;
}

/** @param {URLSearchParams} wanted */
function filterFindings(wanted) {
  const [state, node, isFound] = [wanted.get("state"), wanted.get("node"), searchFor(wanted)];
  const matching = findings.filter(
    (each) => (!state || each.state === state) && (!node || each.nodes.includes(node)) && isFound(() => each.text),
  );
  const shown = new Set(matching.map(({ card }) => card.id));
  for (const part of document.querySelectorAll(".finding, [data-finding]")) {
    part.toggleAttribute("hidden", !shown.has(part.getAttribute("data-finding") ?? part.id));
  }
  for (const lane of document.querySelectorAll(".lane")) {
    const isAnothers = node !== null && ![null, node].includes(lane.getAttribute("data-node"));
    lane.toggleAttribute("hidden", isAnothers || !lane.querySelector(".row:not([hidden])"));
  }
  for (const section of document.querySelectorAll("#timeline, #charts")) {
    section.toggleAttribute("hidden", !section.querySelector(":is(.lane, .chart):not([hidden])"));
  }
  showCount(matching.length, findings.length);
}

/**
 * @param {string} hash
 * @returns {HTMLElement | null}
 */
function targetOf(hash) {
  const [id] = hash.slice(1).split("&");
  return id ? document.getElementById(id) : null;
}

function reveal() {
  const target = targetOf(location.hash);
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
  // The browser moves the keyboard's place by itself only if the link has nothing but the id.
  if (target && location.hash.includes("&")) {
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
}

/**
 * A link within the page keeps the filters, unless they hide what it points to.
 * @param {MouseEvent} event
 */
function followWithin(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  const target = targetOf(link?.getAttribute("href") ?? "");
  if (!target || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const filters = linkedFilters().toString();
  if (filters && !target.closest("[hidden]")) {
    event.preventDefault();
    location.hash = `${target.id}&${filters}`;
  }
  // Following the link that is already in the address changes nothing, though its finding may have been folded.
  if (target === targetOf(location.hash)) reveal();
}

startFilters(filterFindings);
addEventListener("hashchange", reveal);
addEventListener("click", followWithin);
reveal();
