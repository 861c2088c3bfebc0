// Finding the first difference between two recordings.

/** @import { Content } from "#page/recording/format.js" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "#page/compare/difference.js";
import { Recording } from "#page/recording/recording.js";
import { load } from "./fights.js";

const duel = await load("duel");

/** @type {(a: Recording, b: Recording) => string} */
const report = (a, b) =>
  compare(a, b)
    .differences.map(({ step, text }) => `${step}: ${text}`)
    .join("\n");

test("one fight does not differ from itself, whatever its names and wherever its recordings start and end", async () => {
  for (const other of [duel, await load("duel-end"), await load("duel-start")]) {
    assert.deepEqual([report(duel, other), report(other, duel)], ["", ""]);
    assert.equal(compare(duel, other).last - compare(duel, other).first + 1, other.steps);
  }
});

test("nor does a long 2D fight, which is full of cuts", async () => {
  assert.equal(report(await load("brawl"), await load("brawl-end")), "");
});

test("recordings of different times share no step", async () => {
  const { first, last, differences } = compare(await load("duel-start"), await load("duel-end"));
  assert.ok(last < first && differences.length === 0);
});

test("a nudge of a millimetre is found in its step, though the recordings start at different steps", async () => {
  assert.match(report(duel, await load("duel-nudged")), /^130: Bandit, volume \w+: the position differs by 0.001$/);
});

test("a stronger blow is found as a hit and as health", async () => {
  const found = report(duel, await load("duel-stronger"));
  assert.match(found, /Knight: health is 170 in A and 169 in B/);
  assert.match(found, /A hit on Knight .*31 damage.*only in B/);
});

/** @param {Content} content */
const knight = (content) => content.volumes[1];

/** @type {[string, (content: Content) => unknown, RegExp][]} */
const CHANGES = [
  ["a step's length", (it) => it.seconds.splice(5, 1, it.seconds[5] + 1e-6), /^5: The step's length/],
  [
    "a volume that only one has",
    (it) => Object.assign(knight(it).states[0], { until: 7 }),
    /^8: Knight.*only A has it/,
  ],
  ["a group", (it) => knight(it).states[0].groups.push(2), /^1: Knight.*groups are BODY in A and BODY, WALL in B/],
  [
    "a shape",
    (it) => Object.assign(it.trees[0].parts[0], { offset: [1, 0, 0, 0, 0, 0, 1] }),
    /^1: Knight.*the shape differs/,
  ],
  [
    "a clip",
    (it) => Object.assign(it.clips[knight(it).play.clips[0]], { digest: "0" }),
    /^1: Knight.*“ready” has other keys/,
  ],
  ["a clip's time", (it) => knight(it).play.times.fill(0.5), /^1: Knight.*the clip's time is .* in A and 0.5 in B/],
  ["a touch", (it) => it.touches.shift(), /The touch of .*Bandit.* begins.*only in A/],
  [
    "a bar",
    (it) => it.bars.push({ ...it.bars[0], kind: "stun", name: null, from: 3, until: 5 }),
    /^4: Knight: “stun” begins.*only in B/,
  ],
];

for (const [what, change, expected] of CHANGES) {
  test(`${what} is a difference`, () => {
    const content = structuredClone(duel.content);
    change(content);
    assert.match(report(duel, new Recording("changed", content)), expected);
  });
}

test("a bone that the game has posed is a difference", () => {
  const [a, b] = [0, 0.5].map((x) => {
    const content = structuredClone(duel.content);
    knight(content).play.clips.fill(2 ** 32 - 1);
    knight(content).bones = content.trees[0].nodes.map(({ name }) =>
      name === "Head"
        ? { position: { times: new Float32Array([2, 3]), values: new Float32Array([0, 0, 0, x, 0, 0]) } }
        : {},
    );
    return new Recording("posed", content);
  });
  assert.match(report(a, b), /^3: Knight.*the bone Head's position differs by 0.5$/);
});
