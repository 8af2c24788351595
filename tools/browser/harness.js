// Opens pages that the real binary wrote. check.sh sets WHYDOWN and CHROMIUM.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const HOSTILE =
  "</pre></script><img src=x onerror=alert(1)><script>alert(2)</script><a href=x.html>&amp;{{ 7*7 }}";
export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const SAVED = join(REPOSITORY, "host/tests/reports/slow-disk.json");
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const TIMEOUT_MS = 30_000;

export const folder = mkdtempSync(join(tmpdir(), "whydown-browser-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} command */
export function whydown(command) {
  const run = spawnSync(process.env.WHYDOWN ?? "whydown", command, { encoding: "utf8" });
  assert.ok(run.status === 0 || run.status === 1, `whydown failed: ${run.error ?? run.stderr}`);
}

/**
 * Runs the binary, and gives the address of the page that it wrote.
 * @param {string} name
 * @param {string[]} command
 * @returns {string}
 */
export function render(name, command) {
  const path = join(folder, name);
  whydown([...command, "-o", path]);
  return pathToFileURL(path).href;
}

/**
 * Runs `check` on the page, which may meanwhile log nothing, open no dialog and request nothing but pages.
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: Page) => Promise<void>} check
 */
export async function visit(url, options, check) {
  const page = await browser.newPage({ offline: true, ...options });
  page.setDefaultTimeout(TIMEOUT_MS);
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`error: ${error.message}`));
  page.on("dialog", (dialog) => {
    complaints.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    if (!request.isNavigationRequest()) complaints.push(`request: ${request.url()}`);
  });
  await page.goto(url);
  await check(page);
  await page.close();
  assert.deepEqual(complaints, []);
}

/**
 * The links, buttons and folds in view that are too small for a finger.
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
export function smallTargets(page) {
  return page.locator(":is(a, button, summary, input, select):visible").evaluateAll((all) =>
    all
      .filter((each) => Math.min(each.getBoundingClientRect().width, each.getBoundingClientRect().height) < 40)
      .map((each) => each.outerHTML.slice(0, 120)),
  );
}

/**
 * Waits for what `read` gives to be `expected`, since a page follows its link a moment after that has changed.
 * @template T
 * @param {() => Promise<T>} read
 * @param {T} expected
 */
export async function eventually(read, expected) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await setTimeout(50);
  assert.deepEqual(await read(), expected);
}
