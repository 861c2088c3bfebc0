// The page works out mask bits from touches. This checks them against what a poller read in the stored scenes.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { maskAt } from "#page/recording/masks.js";
import { readContent } from "#page/recording/read.js";
import { Recording } from "#page/recording/recording.js";
import { inCrates, runTool } from "./fights.js";

const FOLDERS = ["swept", "touch", "models"];

const scenes = FOLDERS.map((name) => inCrates(`cli/tests/scenes/${name}/`))
  .flatMap((folder) => readdirSync(folder).map((name) => folder + name))
  .filter((path) => path.endsWith(".toml") && !basename(path).startsWith("error-"))
  .filter((path) => !/poll_every = (?!1\b)/.test(readFileSync(path, "utf8")));

/**
 * @typedef {{ step: number, event: string, actor: string, touching: string[], entered: string[], exited: string[] }} Line
 */

for (const scene of scenes) {
  test(`in the scene ${basename(scene)}, each mask is as the poller read it`, async () => {
    const { printed, page } = runTool("run", scene, "--json", "--html");
    const recording = new Recording(
      scene,
      await readContent(readFileSync(page, "utf8").split('"file":"')[1].split('"')[0]),
    );
    /** @type {Line[]} */
    const lines = printed
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const polled = lines
      .filter((it) => it.event === "poll")
      .map((it) => [it.step, it.actor, it.touching, it.entered, it.exited].join("|"));
    const shown = Array.from({ length: recording.steps }, (_, i) => i + 1).flatMap((step) =>
      recording.content.actors.flatMap(({ name }, actor) => {
        // A poller has nothing to say of an actor that has been removed.
        if (!recording.volumesOf(actor).some((volume) => recording.stateAt(volume, step))) return [];
        const mask = maskAt(recording, actor, step);
        const [touching, entered, exited] = /** @type {const} */ (["touching", "entered", "exited"]).map((edge) =>
          mask.filter((it) => it[edge]).map((it) => recording.groupName(it.bit)),
        );
        return entered.length + exited.length > 0 ? [[step, name, touching, entered, exited].join("|")] : [];
      }),
    );
    assert.deepEqual(shown.sort(), polled.sort());
  });
}
