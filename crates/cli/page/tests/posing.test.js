// The page poses shapes itself. These check it against points that the library has worked out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { add, scale } from "#page/math/vector.js";
import { Moment } from "#page/recording/moment.js";
import { distanceToPieces } from "#page/recording/pieces.js";
import { misfit, outcomesOf } from "#page/recording/swings.js";
import { load } from "./fights.js";

for (const [name, tolerance] of Object.entries({
  duel: 1e-3,
  "duel-end": 1e-3,
  "duel-lagged": 1e-3,
  crowd: 1e-3,
  shots: 1e-3,
  boxing: 0.05,
  brawl: 0.05,
})) {
  test(`in ${name}, each contact and each nearest point is on the weapon and on the part`, async () => {
    const recording = await load(name);
    const seen = { hits: 0, misses: 0 };
    for (const swing of recording.content.swings) {
      for (const outcome of outcomesOf(recording, swing)) {
        if (outcome.points.length === 0 || outcome.at <= swing.lag) continue;
        const gap = misfit(recording, swing, outcome, outcome.at);
        assert.ok(gap < tolerance, `at ${outcome.at}, a point is ${gap} away`);
        seen[outcome.hit ? "hits" : "misses"]++;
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
    const gap = distanceToPieces(part, add(hit.point, scale(hit.normal, 0.005)));
    assert.ok(Math.abs(gap - 0.005) < 1e-3, `at ${hit.at}, node ${hit.node} is ${gap} from a point 0.005 outside it`);
  }
});
