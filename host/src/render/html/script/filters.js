// Keeps a page's filters in its link, as in `#finding-ID&node=NAME`. The link is the only state: the controls
// and the list are both set from it, so they agree after Back and after a reload.

const bar = document.querySelector(".filters");
const controls = [...(bar?.querySelectorAll("input") ?? []), ...(bar?.querySelectorAll("select") ?? [])];

/** @type {(wanted: URLSearchParams) => void} */
let show = () => {};

/** @returns {URLSearchParams} */
export function linkedFilters() {
  const all = new URLSearchParams(location.hash.slice(1));
  return new URLSearchParams([...all].filter(([, value]) => value));
}

/**
 * Puts these values in the link. An empty one is taken out.
 * @param {Record<string, string>} changes
 * @param {"pushState" | "replaceState"} step Whether Back undoes it.
 */
export function changeFilters(changes, step) {
  const entries = Object.entries({ ...Object.fromEntries(linkedFilters()), ...changes });
  const link = new URL(location.href);
  link.hash = new URLSearchParams(entries.filter(([, value]) => value)).toString();
  history[step](null, "", link);
  followLink();
}

/**
 * Whether `text` has every word that was searched for.
 * @param {URLSearchParams} wanted
 * @returns {(text: () => string) => boolean} `text` gives lower case, and is only called if there are words.
 */
export function searchFor(wanted) {
  const words = wanted.get("text")?.toLowerCase().match(/\S+/g) ?? [];
  return (text) => words.every((word) => text().includes(word));
}

/**
 * @param {number} matching
 * @param {number} total
 */
export function showCount(matching, total) {
  bar?.querySelector("output")?.replaceChildren(`${matching.toLocaleString("en")} of ${total.toLocaleString("en")}`);
  document.querySelector(".empty")?.toggleAttribute("hidden", matching > 0 || total === 0);
}

function followLink() {
  const wanted = linkedFilters();
  for (const control of controls) {
    const value = wanted.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    // A link may be older than the page, and ask for what the menu no longer has.
    if (control instanceof HTMLSelectElement && control.value !== value) control.add(new Option(value, value, false, true));
  }
  bar?.classList.toggle("active", controls.some((control) => control.value));
  show(wanted);
}

/**
 * Calls `apply` now, and whenever the link changes.
 * @param {(wanted: URLSearchParams) => void} apply
 */
export function startFilters(apply) {
  show = apply;
  for (const control of controls) {
    const step = control instanceof HTMLSelectElement ? "pushState" : "replaceState";
    control.addEventListener("input", () => changeFilters({ [control.name]: control.value }, step));
  }
  const [search] = controls;
  bar?.querySelector(".reset")?.addEventListener("click", () => {
    changeFilters(Object.fromEntries(controls.map(({ name }) => [name, ""])), "pushState");
    controls.at(-1)?.focus();
  });
  addEventListener("keydown", (event) => {
    if (search && event.key === "/" && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      search.focus();
    }
  });
  addEventListener("hashchange", followLink);
  followLink();
}
