// The page, as a reader uses it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { appOf, clickMark, clickPart, launch, press, shadedPixels, textOf, withPage } from "./browser.js";
import { fight, inCrates, load, writePage } from "./fights.js";

const browser = await launch();
after(() => browser.close());

/** @param {string[]} names */
const viewOf = (...names) => writePage("view", ...names.map(fight), "-o");

test("a duel opens on its last swing, and scrubbing within a step moves the blade", () =>
  withPage(browser, viewOf("duel"), async (page) => {
    assert.match(await textOf(page, "#details h2"), /miss\s+Knight: slash/);
    assert.match(await textOf(page, "#view-legend"), /Swept path/);
    const step = await textOf(page, "#step");
    const pictures = [];
    for (const percent of ["0", "50", "100"]) {
      await page.locator("#within").fill(percent);
      assert.deepEqual([await textOf(page, "#step"), await textOf(page, "#share")], [step, `${percent}%`]);
      pictures.push(await shadedPixels(page));
    }
    assert.ok(pictures.every((it) => it.opaque > 5000));
    assert.equal(new Set(pictures.map((it) => it.sum)).size, 3);
  }));

test("a click on a hit names the part, and a click on a miss gives the library's reason", async () => {
  const { swings } = (await load("duel")).content;
  const reason = swings.filter((swing) => swing.hits.length === 0)[0].misses[0].sentence;
  assert.match(reason, /short/);
  await withPage(browser, viewOf("duel"), async (page) => {
    await clickMark(page, "hit");
    assert.match(await textOf(page, ".sentence"), /^It hit Bandit \(\w.*\), for 15 damage\.$/);
    await clickMark(page, "miss");
    assert.equal((await textOf(page, ".sentence")).toLowerCase(), `${reason.toLowerCase()}.`);
  });
});

test("a click on an actor shows its groups, touches, mask bits and health", () =>
  withPage(browser, viewOf("duel"), async (page) => {
    await clickMark(page, "hit");
    await press(page, "ArrowRight");
    await clickPart(page, "Bandit", "Pelvis");
    const details = await textOf(page, "#details");
    for (const line of [
      /Health\s+185/,
      /Groups\s+BODY/,
      /BLADE \(bit 0\): .*enters in this step/,
      /Knight's sword: BLADE/,
    ])
      assert.match(details, line);
  }));

test("the keyboard alone plays, steps, scrubs, selects, steers and finds the help", () =>
  withPage(browser, viewOf("duel"), async (page) => {
    await press(page, "Home", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "]");
    assert.deepEqual(
      [await textOf(page, "#step"), await textOf(page, "#share"), await page.locator("#speed").inputValue()],
      ["Step 3", "5%", "2"],
    );
    await press(page, "Space");
    await page.locator("#step", { hasNotText: /^Step 3$/ }).waitFor();
    await press(page, "Escape", "n", "n");
    assert.match(await textOf(page, ".sentence"), /^It was parried by Bandit/);

    const pictures = new Set();
    const keys = ["f", "a", "Shift+W", "+", "x"];
    for (const key of keys) {
      await press(page, key);
      pictures.add((await shadedPixels(page)).sum);
    }
    assert.equal(pictures.size, keys.length);
    await press(page, "z");
    assert.equal(await (await appOf(page)).evaluate((app) => app.timeline.axis.steps), 140);

    await press(page, "j", "j");
    assert.equal(await textOf(page, "#details h2"), "Knight");
    await press(page, "/", ..."bandit", "Tab", "ArrowDown");
    assert.equal(await textOf(page, "#details h2"), "Bandit");
    assert.equal(await page.locator(":focus").evaluate((it) => getComputedStyle(it).outlineStyle), "solid");
    await press(page, "?");
    assert.match(await textOf(page, "#help[open]"), /Play or pause/);
  }));

test("two recordings open on their first difference, and show both", () =>
  withPage(browser, viewOf("duel", "duel-nudged"), async (page) => {
    assert.match(await textOf(page, "#details"), /First difference: step 130.*Bandit.*position differs by 0.001/s);
    assert.match(await textOf(page, "#view-legend"), /B, where it differs/);
    await press(page, "b");
    assert.deepEqual(
      [await textOf(page, "#title"), await textOf(page, "#step")],
      ["B: duel-nudged.hitmask", "Step 130"],
    );
    await press(page, "End", "g");
    assert.equal(await textOf(page, "#step"), "Step 130");
  }));

test("two recordings that never differ, or share no step, say so", async () => {
  await withPage(browser, viewOf("duel", "duel-end"), async (page) =>
    assert.match(await textOf(page, ".sentence"), /never differ/),
  );
  await withPage(browser, viewOf("duel-start", "duel-end"), async (page) =>
    assert.match(await textOf(page, ".sentence"), /share no step/),
  );
});

test("names with markup or controls stay text, and a long one breaks no layout", () =>
  withPage(browser, viewOf("markup"), async (page) => {
    assert.ok((await textOf(page, "#details h2")).includes("</script><img src=x onerror=alert(1)>"));
    await press(page, "j", "j", "j", "j");
    assert.match(await textOf(page, "#details h2"), /^line\\u\{a\}break\\u\{202e\}W+…$/);
    assert.equal(await page.locator("img").count(), 0);
    const overflowing = await page
      .locator("html, #details, #list")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    assert.equal(overflowing, 0);
  }));

test("a rewound shot shows its target then and now, under a roof and inside its capsule", () =>
  withPage(browser, viewOf("shots"), async (page) => {
    assert.match(await textOf(page, "#details"), /It hit Runner \(Head\).*Rewound\s+12 steps/s);
    assert.match(await textOf(page, "#view-legend"), /Body\s+Then\s+Struck part\s+Outer volume/);
    assert.ok((await shadedPixels(page)).opaque > 5000);
  }));

test("a crowd has a lane for each fighter, and the timeline follows the selection", () =>
  withPage(browser, viewOf("crowd"), async (page) => {
    assert.equal(await (await appOf(page)).evaluate((app) => app.timeline.lanes.length), 200);
    await press(page, "j");
    await page.locator("#list").press("End");
    await press(page, "ArrowUp");
    assert.equal(await textOf(page, "#details h2"), "Bandit 100");
    assert.ok(await page.locator("#lanes").evaluate((it) => it.scrollTop > 0.9 * it.scrollHeight));
  }));

test("a scene has its own names", () =>
  withPage(
    browser,
    writePage("run", inCrates("cli/tests/scenes/touch/skill-hits-plant.toml"), "--html"),
    async (page) => {
      await page.getByRole("option", { name: /^plant/ }).click();
      assert.match(await textOf(page, "#details"), /PlayerSkill \(bit \d+\): touching, enters in this step/);
    },
  ));

test("an artist picks a sprite's clip, and steps through its frame data", () =>
  withPage(browser, writePage("inspect", inCrates("import/tests/models/boxer.aseprite"), "--html"), async (page) => {
    assert.match(await textOf(page, "#details"), /^active\s+jab.*hit · Hitbox: x 12 to 44, y 36 to 44/s);
    await page.getByRole("option", { name: /sweep/ }).click();
    assert.match(await textOf(page, ".figures"), /7\s+startup\s+3\s+active\s+18\s+recovery/);
    await press(page, "ArrowLeft");
    for (const [frame, phase] of ["startup", "active", "active", "active", "recovery"].entries()) {
      // Both ends of a frame have that frame's boxes.
      for (const percent of ["0", "100"]) {
        await page.locator("#within").fill(percent);
        const shown = [
          await textOf(page, "#step"),
          await textOf(page, ".badge"),
          (await textOf(page, "#details")).includes("hit ·"),
        ];
        assert.deepEqual(shown, [`Frame ${7 + frame}`, phase, phase === "active"]);
      }
      await page.locator("#forward").click();
    }
  }));

test("a model's page poses its boxes by the clip", () =>
  withPage(browser, writePage("inspect", inCrates("import/tests/models/soldier.glb"), "--html"), async (page) => {
    assert.match(await textOf(page, "#details"), /^Walk.*Head: sphere 0.26 across/s);
    const before = await shadedPixels(page);
    await press(page, "ArrowRight");
    assert.ok(before.opaque > 5000 && (await shadedPixels(page)).sum !== before.sum);
  }));

test("without WebGL, a 3D page says so and still explains, and a 2D page needs none", async () => {
  const plain = await launch("--disable-3d-apis");
  try {
    await withPage(plain, viewOf("duel"), async (page) => {
      assert.match(await page.getByRole("alert").innerText(), /no WebGL 2/);
      assert.match(await textOf(page, ".sentence"), /short/);
    });
    await withPage(plain, viewOf("boxing"), async (page) => {
      assert.ok(await page.locator("#no-webgl").isHidden());
      await clickMark(page, "hit");
      assert.match(await textOf(page, ".sentence"), /^It hit Bo \(Head\)/);
      await clickPart(page, "Ada", "Body");
      assert.match(await textOf(page, "#details"), /^Ada.*Groups\s+HURT, HIT, PUSH/s);
    });
  } finally {
    await plain.close();
  }
});
