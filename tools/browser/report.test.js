// The HTML report, as a reader uses it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLIPBOARD, HOSTILE, PHONE, SAVED, eventually, folder, render, smallTargets, visit } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
function visibleFindings(page) {
  return page.locator(".finding:visible").evaluateAll((all) => all.map(({ id }) => id.replace("finding-", "")));
}

/** @param {Page} page */
function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/**
 * @param {string} name
 * @param {unknown} report
 * @param {string[]} flags
 */
function renderSaved(name, report, ...flags) {
  const path = join(folder, `${name}.json`);
  writeFileSync(path, JSON.stringify(report));
  return render(`${name}.html`, ["report", path, ...flags]);
}

const report = JSON.parse(readFileSync(SAVED, "utf8"));
report.cluster = { name: "prod", distribution: "OpenShift", version: "4.16.3", health: ["2 of 3 nodes Ready"] };
Object.assign(report.findings[0].evidence[0], { focus: "sync duration", before: ["compacting"], after: ["heartbeat late"] });
const saved = renderSaved("saved", report);

test("hostile text in a log and its name is shown literally", async () => {
  const log = join(folder, "<img src=x onerror=alert(3)>.log");
  writeFileSync(log, `Error from server: etcdserver: request timed out ${HOSTILE}\n`);
  await visit(render("log.html", ["analyze", log]), {}, async (page) => {
    assert.ok((await page.locator(".finding .quote pre").first().innerText()).endsWith(HOSTILE));
    assert.ok((await page.locator(".location").first().innerText()).endsWith("<img src=x onerror=alert(3)>.log:1"));
    assert.equal(await page.locator("img, a:not([href^='#']), main script").count(), 0);
  });
});

test("hostile text from a plugin is shown literally", async () => {
  const prose = ["title", "detail", "note", "chart", "label", "node", "reason"];
  const edited = JSON.parse(JSON.stringify(report), (key, value) => (prose.includes(key) ? HOSTILE : value));
  await visit(renderSaved("edited", edited), {}, async (page) => {
    for (const part of [".headline", ".lane h3", ".chart figcaption", ".legend .series-1"]) {
      assert.ok((await page.locator(part).first().innerText()).startsWith(HOSTILE), part);
    }
    assert.equal(await page.locator("img, a:not([href^='#']), main script").count(), 0);
  });
});

for (const [screen, options] of Object.entries({ laptop: { viewport: { width: 1280, height: 640 } }, phone: PHONE })) {
  test(`a ${screen}'s first screen has the case, cluster, cause, decisive words and first step`, () =>
    visit(saved, options, async (page) => {
      const parts = {
        h1: "gather-2024-05-01.tar.gz",
        ".cluster": "2 of 3 nodes Ready",
        ".headline": "too slow for etcd",
        "#proof pre mark": "sync duration",
        "#first-step": "Measure the disk",
      };
      for (const [part, text] of Object.entries(parts)) {
        const box = await page.locator(part, { hasText: text }).boundingBox();
        assert.ok(box && box.y + box.height <= options.viewport.height, `${part}: ${JSON.stringify(box)}`);
      }
    }));
}

test("filters narrow the findings, the timeline and the charts", () =>
  visit(saved, {}, async (page) => {
    assert.equal((await visibleFindings(page)).length, 7);
    await page.getByLabel("State").selectOption("recovered");
    assert.deepEqual(await visibleFindings(page), ["clients", "clock"]);
    await page.getByLabel("Node").selectOption("cp-2");
    assert.deepEqual(await visibleFindings(page), ["clock"]);
    assert.deepEqual(await page.locator(".lane:visible h3").allInnerTexts(), ["cp-2"]);
    assert.ok(await page.locator("#charts").isHidden());
    assert.equal(await page.locator(".filters output").innerText(), "1 of 7");
  }));

test("a node keeps the findings that are only quoted from it", () =>
  visit(`${saved}#node=cp-1&state=ongoing`, {}, async (page) => {
    assert.deepEqual(await visibleFindings(page), ["disk", "pull", "churn", "requests"]);
  }));

test("the link, the controls and the list agree after Back and after a reload", () =>
  visit(saved, {}, async (page) => {
    const seen = async () => [await page.getByLabel("State").inputValue(), (await visibleFindings(page)).length];
    await page.getByLabel("State").selectOption("recovered");
    await page.locator("#timeline").getByText("the clock of cp-2").first().click();
    assert.ok(page.url().endsWith("#finding-clock&state=recovered"));
    await page.reload();
    await eventually(seen, ["recovered", 2]);
    await page.getByLabel("State").selectOption("lead");
    await page.goto("about:blank");
    for (const expected of [["lead", 1], ["recovered", 2], ["recovered", 2], ["", 7]]) {
      await page.goBack();
      await eventually(seen, expected);
    }
  }));

test("the keyboard searches and unfolds", () =>
  visit(saved, {}, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("TERM elected");
    assert.deepEqual(await visibleFindings(page), ["churn"]);
    // Past two menus, the button that clears them and the row in the timeline.
    for (const key of ["Tab", "Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    assert.ok(await page.getByText("elected leader at term 9").isVisible());
  }));

test("the keyboard opens the decisive quote, and copies long and short commands", () =>
  visit(saved, CLIPBOARD, async (page) => {
    const copyNext = async () => {
      for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
      await page.locator(":focus[data-outcome=Copied]").waitFor();
      return clipboard(page);
    };
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    assert.ok(await page.locator("#proof").getByText("heartbeat late").isVisible());
    assert.match(await copyNext(), /^whydown show gather-2024-05-01.tar.gz 'gather.*current.log:812'$/);
    assert.match(await copyNext(), /^fio --rw=write .* --name=etcd$/);
    assert.equal(await copyNext(), "iostat -x 1");
  }));

test("a finding's link is copied, even where there is no clipboard API", () =>
  visit(`${saved}#node=cp-1`, CLIPBOARD, async (page) => {
    await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject(new Error("not secure"))));
    await page.locator("#finding-disk .permalink a").click();
    await eventually(() => clipboard(page), `${saved}#finding-disk`);
  }));

test("a link unfolds its finding, even through a filter", () =>
  visit(`${saved}#finding-clock`, {}, async (page) => {
    assert.ok(await page.getByText("prober found high clock drift").isVisible());
    await page.getByLabel("State").selectOption("lead");
    await page.locator("#chain").getByText("reads stall").click();
    await page.getByText("read took too long").waitFor();
  }));

test("a chart's points tell their time and value to the keyboard and the pointer", () =>
  visit(saved, {}, async (page) => {
    await page.locator(".plot").press("End");
    assert.equal(await page.locator(".chart output").innerText(), "cp-1: 2.05 s at 2024-05-01 09:55:00 UTC");
    await page.locator(".plot").hover({ position: { x: 5, y: 100 } });
    assert.equal(await page.locator(".chart output").innerText(), "cp-1: 4 ms at 2024-05-01 09:20:00 UTC");
  }));

test("a note that has ended says so", () =>
  visit(renderSaved("notes", report, "--verbose"), {}, async (page) => {
    assert.equal(await page.locator("#finding-restart h3").innerText(), "Ended cp-0 restarted as planned");
  }));

test("an accepted finding says so while it is folded, with its reason and expiry", () => {
  const edited = structuredClone(report);
  edited.findings[1].accepted = { reason: "a mirror is on order", until: "2999-06-30" };
  return visit(`${renderSaved("accepted", edited)}#state=accepted`, {}, async (page) => {
    assert.deepEqual(await visibleFindings(page), ["pull"]);
    for (const part of [".verdict", "#finding-pull > summary"]) {
      assert.match(await page.locator(part).innerText(), /Accepted until 2999-06-30: a mirror is on order/);
    }
  });
});

test("it reads with scripts off", () =>
  visit(saved, { javaScriptEnabled: false }, async (page) => {
    await page.locator("#proof summary").click();
    for (const part of [".headline", ".lines", ".command", ".chain", ".lane rect", ".chart polyline", ".finding .quote"]) {
      assert.ok(await page.locator(part).first().isVisible(), part);
    }
    assert.ok(await page.locator(".filters").isHidden());
  }));

test("a dark phone needs no sideways scrolling, and everything on it can be tapped", () =>
  visit(saved, { ...PHONE, colorScheme: "dark" }, async (page) => {
    await page.locator("details").evaluateAll((all) => all.forEach((each) => each.setAttribute("open", "")));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(19, 22, 27)");
    assert.deepEqual(await smallTargets(page), []);
  }));

test("print shows folded findings and what was not checked, and no controls", () =>
  visit(saved, {}, async (page) => {
    const folded = page.getByText(/read took too long|oc adm inspect/);
    const shown = () => folded.evaluateAll((all) => all.map((each) => each.checkVisibility()));
    assert.deepEqual(await shown(), [false, false]);
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await shown(), [true, true]);
    assert.equal(await page.locator(":is(.filters, button):visible").count(), 0);
  }));
