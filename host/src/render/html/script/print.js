// Unfolds the page for print, in browsers whose style sheets cannot.

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .surroundings, .long)");
  for (const each of folded) each.setAttribute("open", "");
  addEventListener("afterprint", () => folded.forEach((each) => each.removeAttribute("open")), { once: true });
});
