// Opens pages from disk in headless Chromium.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { setting } from "./fights.js";

/** A machine with no graphics card draws WebGL in software. @param {string[]} flags */
export const launch = (...flags) =>
  chromium.launch({
    executablePath: setting("CHROMIUM"),
    args: ["--enable-unsafe-swiftshader", "--disable-quic", ...flags],
  });

/**
 * Opens a page for a test, which fails if the page has an error, opens a dialog or asks for anything outside itself.
 * @param {import("playwright-core").Browser} browser @param {string} address @param {(page: Page) => Promise<void>} use
 */
export async function withPage(browser, address, use) {
  const page = await browser.newPage({ viewport: { width: 860, height: 720 } });
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text().slice(0, 500)));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    "request",
    (request) => request.url() === address || request.url().startsWith("data:") || faults.push(request.url()),
  );
  try {
    await page.goto(address);
    await page.locator("#status").waitFor({ state: "hidden" });
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/** Waits until the page has drawn what has changed. @param {Page} page */
export const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

/** @param {Page} page @param {string} selector */
export async function textOf(page, selector) {
  await drawn(page);
  return page.locator(selector).innerText();
}

/** @param {Page} page @param {string[]} keys */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await drawn(page);
}

/** The running page's parts. @param {Page} page */
export const appOf = (page) => page.evaluateHandle(async () => (await import("#page/main.js")).app);

/**
 * How many of the 3D view's pixels are opaque, and a sum that changes with any of them.
 * @param {Page} page
 */
export async function shadedPixels(page) {
  return (await appOf(page)).evaluate(({ draw }) => {
    draw();
    const gl = document.querySelector("canvas")?.getContext("webgl2");
    if (!gl) throw new Error("The view has no WebGL.");
    const pixels = new Uint32Array(gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(
      0,
      0,
      gl.drawingBufferWidth,
      gl.drawingBufferHeight,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      new Uint8Array(pixels.buffer),
    );
    return {
      opaque: pixels.filter((it) => it >>> 24 === 255).length,
      sum: pixels.reduce((sum, it) => (sum * 31 + it) >>> 0),
    };
  });
}

/**
 * Clicks the first mark of a kind on the timeline.
 * @param {Page} page
 * @param {"hit" | "miss"} mark
 */
export async function clickMark(page, mark) {
  await drawn(page);
  const position = await (await appOf(page)).evaluate(async ({ timeline }, mark) => {
    const [{ RULER_HEIGHT }, { LANE_PADDING, ROW_HEIGHT }] = await Promise.all([
      import("#page/timeline/axis.js"),
      import("#page/timeline/lanes.js"),
    ]);
    return timeline.lanes.flatMap(({ rows, top }) =>
      rows.flatMap((row, place) =>
        row
          .filter((item) => item.style === mark)
          .map((item) => ({
            x: timeline.axis.xOf(item.from),
            y: RULER_HEIGHT + top + LANE_PADDING + (place + 0.5) * ROW_HEIGHT,
          })),
      ),
    )[0];
  }, mark);
  await page.locator("#timeline").click({ position });
}

/**
 * Clicks a node of an actor's first volume in the view.
 * @param {Page} page
 * @param {string} actor
 * @param {string} node
 */
export async function clickPart(page, actor, node) {
  await drawn(page);
  const [x, y] = await (await appOf(page)).evaluate(
    async ({ store: { recording, instant }, view }, [actor, node]) => {
      const { Moment } = await import("#page/recording/moment.js");
      const pieces = new Moment(recording, instant).piecesOfActor(
        recording.content.actors.findIndex((it) => it.name === actor),
      );
      return view.camera.project(
        pieces.filter((piece) => recording.nodeName(piece, instant) === node)[0].pose.position,
      );
    },
    [actor, node],
  );
  await page.locator("#view").click({ position: { x, y } });
}
