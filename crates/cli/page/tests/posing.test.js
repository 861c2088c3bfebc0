// The page poses shapes itself. These check it against points that the library has worked out.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { add, scale } from "#page/math/vector.js";
import { Moment } from "#page/recording/moment.js";
import { distanceToRounded } from "#page/recording/pieces.js";
import { outcomesOf, rewound } from "#page/recording/swings.js";
import { load } from "./fights.js";

/** @type {(pieces: Piece[], point: Vec3) => number} */
const distanceTo = (pieces, point) =>
  Math.min(
    ...pieces.map(({ shape, pose }) => (shape.kind === "rounded" ? distanceToRounded(shape, pose, point) : Infinity)),
  );

for (const [name, tolerance] of Object.entries({
  duel: 1e-3,
  "duel-end": 1e-3,
  "duel-lagged": 1e-3,
  crowd: 1e-3,
  shots: 1e-3,
  boxing: 0.05,
})) {
  test(`in ${name}, each contact and each nearest point is on the weapon and on the part`, async () => {
    const recording = await load(name);
    const seen = { hits: 0, misses: 0 };
    for (const swing of recording.content.swings) {
      for (const { at, points, volume, node, hit } of outcomesOf(swing)) {
        if (volume === null || points.length === 0 || at <= swing.lag) continue;
        const weapon = swing.strikers.flatMap((striker) => new Moment(recording, at).piecesOfPart(striker));
        const part = new Moment(recording, rewound(recording, swing, at)).piecesOfPart({ volume, node });
        const gaps = [swing.shot ? 0 : distanceTo(weapon, points[0]), distanceTo(part, points[points.length - 1])];
        assert.ok(Math.max(...gaps) < tolerance, `at ${at}, the points are ${gaps.join(" and ")} away`);
        seen[hit ? "hits" : "misses"]++;
      }
    }
    assert.ok(seen.hits > 0 && seen.misses > 0, JSON.stringify(seen));
  });
}

test("a scaled tree's stretched shapes have their surfaces where the library's rays met them", async () => {
  const recording = await load("sizes");
  const hits = recording.content.swings.flatMap((swing) => swing.hits);
  assert.equal(hits.length, 40);
  for (const hit of hits) {
    const part = new Moment(recording, hit.at).piecesOfPart(hit);
    const gap = distanceTo(part, add(hit.point, scale(hit.normal, 0.005)));
    assert.ok(Math.abs(gap - 0.005) < 1e-3, `at ${hit.at}, node ${hit.node} is ${gap} from a point 0.005 outside it`);
  }
});
