// Copies commands, and links to findings.

const CONFIRMATION_MS = 1500;

/** Tells a screen reader what the button's look tells others. */
const announcer = document.createElement("div");
announcer.className = "unseen";
announcer.role = "status";
document.body.append(announcer);

/**
 * @param {string} text
 * @returns {Promise<boolean>}
 */
async function toClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served over plain HTTP, as a team's often is, has only the old way.
    const write = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", write);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", write);
    return isCopied;
  }
}

/**
 * @param {string} text
 * @param {Element} control
 */
async function copy(text, control) {
  const outcome = (await toClipboard(text)) ? "Copied" : "Not copied";
  control.setAttribute("data-outcome", outcome);
  announcer.textContent = outcome;
  setTimeout(() => {
    control.removeAttribute("data-outcome");
    announcer.textContent = "";
  }, CONFIRMATION_MS);
}

for (const command of document.querySelectorAll(".runnable")) {
  const button = document.createElement("button");
  button.className = "copy";
  button.ariaLabel = `Copy ${command.textContent}`;
  button.addEventListener("click", () => copy(command.textContent, button));
  command.after(button);
}

for (const link of document.querySelectorAll(".permalink a")) {
  if (!(link instanceof HTMLAnchorElement)) continue;
  link.textContent = "Copy link to this finding";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    return copy(link.href, link);
  });
}
