// The index, as a team works through it.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTILE, PHONE, SAVED, eventually, folder, smallTargets, visit, whydown } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

/** More than are shown at first. */
const CASES = 120;

/**
 * `case-N` ends N days into 2025. Every third is clear, and every tenth of the others only a warning.
 * @returns {string} The address of their index.
 */
function writeIndex() {
  const reports = join(folder, "reports");
  mkdirSync(reports);
  for (let number = 1; number <= CASES; number++) {
    const report = JSON.parse(readFileSync(SAVED, "utf8"));
    report.period.last = new Date(Date.UTC(2025, 0, number)).toISOString();
    report.cluster = { name: number === 1 ? HOSTILE : `c${number % 4}`, distribution: "OpenShift", version: `4.${number % 12}` };
    if (number % 3 === 0) report.findings = [];
    else if (number % 10 === 0) report.findings = [report.findings[1]];
    writeFileSync(join(reports, `case-${number}.json`), JSON.stringify(report));
  }
  whydown(["index", reports, "--out", reports]);
  return pathToFileURL(join(reports, "index.html")).href;
}

/**
 * @param {Page} page
 * @returns {Promise<number[]>}
 */
async function visibleCases(page) {
  const names = await page.locator("td:nth-child(2):visible").allTextContents();
  return names.map((name) => Number(name.replace("case-", "")));
}

const index = writeIndex();

test("the newest case comes first, with its date, verdict, severity, title, cluster and version", () =>
  visit(index, {}, async (page) => {
    assert.deepEqual(await page.locator("tbody tr").nth(1).locator("td").allInnerTexts(), [
      "2025-04-29 00:00",
      "case-119",
      "fault",
      "error",
      "the disk of cp-1 is too slow for etcd likely",
      "c3",
      "OpenShift 4.11",
      "JSON",
    ]);
    assert.doesNotMatch(await page.locator("main").innerText(), /slow-disk/);
    assert.equal((await visibleCases(page)).length, 100);
    await page.getByRole("button", { name: "Show more" }).click();
    assert.equal((await visibleCases(page)).length, CASES);
    assert.ok(await page.getByRole("cell", { name: HOSTILE }).isVisible());
  }));

test("filters and search reach every case, and are in the link", () =>
  visit(index, {}, async (page) => {
    await page.getByRole("link", { name: "the registry limits image pulls" }).click();
    await eventually(() => visibleCases(page), [110, 100, 80, 70, 50, 40, 20, 10]);
    await page.getByLabel("Cluster").selectOption("c2");
    await page.getByLabel("Since").fill("2025-01-11");
    assert.deepEqual(await visibleCases(page), [110, 70, 50]);
    await page.getByLabel("Search").fill("OPENSHIFT 4.2");
    await page.reload();
    assert.deepEqual(await visibleCases(page), [110, 50]);
    await page.getByRole("button", { name: "Clear filters" }).click();
    assert.equal(await page.locator("output").innerText(), `${CASES} of ${CASES}`);
  }));

test("a link to a version that is gone shows that, and no case", () =>
  visit(`${index}#version=3.11`, {}, async (page) => {
    assert.equal(await page.getByLabel("Version").inputValue(), "3.11");
    assert.ok(await page.getByText("No case matches").isVisible());
  }));

test("the keyboard sorts, versions by their numbers and the worst first", () =>
  visit(index, {}, async (page) => {
    const firstAfter = async (/** @type {string} */ name) => {
      await page.getByRole("button", { name }).press("Enter");
      return (await visibleCases(page)).slice(0, 2);
    };
    assert.deepEqual(await firstAfter("Version"), [120, 108]);
    assert.deepEqual(await firstAfter("Version"), [119, 107]);
    assert.deepEqual(await firstAfter("Severity"), [119, 118]);
    assert.deepEqual(await firstAfter("Severity"), [110, 100]);
    assert.deepEqual(await firstAfter("Case"), [1, 2]);
  }));

test("a case opens in its colour, and both Back and its link return to the index", () =>
  visit(index, {}, async (page) => {
    const colour = (/** @type {string} */ part) => page.locator(part).first().evaluate((it) => getComputedStyle(it).color);
    for (const [text, name] of [["warning", "case-110"], ["error", "case-119"], ["clear", "case-120"]]) {
      await page.getByLabel("Search").fill(`${text}`);
      const [listed, inIndex] = [await visibleCases(page), await colour("td:nth-child(3)")];
      await page.getByRole("link", { name }).click();
      await page.getByRole("heading", { name, level: 1 }).waitFor();
      assert.equal(await colour(".eyebrow"), inIndex);
      await page.goBack();
      await eventually(() => visibleCases(page), listed);
      assert.equal(await page.getByLabel("Search").inputValue(), text);
    }
    await page.getByRole("link", { name: "case-120" }).click();
    await page.getByRole("link", { name: "All cases" }).click();
    await page.waitForURL(index);
  }));

test("every case is listed with scripts off", () =>
  visit(index, { javaScriptEnabled: false }, async (page) => {
    assert.equal((await visibleCases(page)).length, CASES);
  }));

test("a dark phone needs no sideways scrolling, and everything on it can be tapped", () =>
  visit(`${index}#sort=case`, { ...PHONE, colorScheme: "dark" }, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(19, 22, 27)");
    assert.deepEqual(await smallTargets(page), []);
  }));
