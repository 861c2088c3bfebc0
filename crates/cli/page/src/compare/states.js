// Compares what two recordings hold at the end of a step. Values are compared exactly.

/** @import { Difference } from "#page/compare/difference.js" */
/** @import { Pose } from "#page/math/pose.js" */
/** @import { Place, VolumeState } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { formComparer } from "#page/compare/forms.js";
import { degreesBetween } from "#page/math/pose.js";
import { distance } from "#page/math/vector.js";
import { Moment } from "#page/recording/moment.js";
import { number, plain } from "#page/text.js";

/** @typedef {{ moment: Moment, volume: Place, state: VolumeState }} Side */

/** A step's length is a difference of two sums, which round differently in worlds that began at different times. */
const SECONDS_ROUNDING = 1e-10;

/** @type {(a: number[], b: number[]) => boolean} */
const same = (a, b) => a.length === b.length && a.every((value, i) => value === b[i]);

/** @type {(what: string, a: string, b: string) => string[]} */
const contrast = (what, a, b) => (a === b ? [] : [`${what} is ${plain(a, 100)} in A and ${plain(b, 100)} in B`]);

/**
 * Nine digits tell any two 32-bit floats apart.
 * @type {(what: string, a: number | undefined, b: number | undefined) => string[]}
 */
function contrastNumbers(what, a, b) {
  if (a === b) return [];
  if (a === undefined || b === undefined) return contrast(what, String(a ?? "none"), String(b ?? "none"));
  const digits = number(a, 5) === number(b, 5) ? 9 : 5;
  return contrast(what, number(a, digits), number(b, digits));
}

/** @type {(what: string, a: Pose, b: Pose) => string[]} */
function poseDifferences(what, a, b) {
  const found = [];
  if (!same(a.position, b.position))
    found.push(`${what}position differs by ${number(distance(a.position, b.position), 3)}`);
  if (!same(a.rotation, b.rotation))
    found.push(`${what}rotation differs by ${number(degreesBetween(a.rotation, b.rotation), 3)}°`);
  return found;
}

/** @type {(a: Side, b: Side) => string[]} */
function animationDifferences(a, b) {
  const [playsA, playsB] = [a, b].map((it) => it.moment.playing(it.volume));
  if (playsA?.clip.digest !== playsB?.clip.digest) {
    const [nameA, nameB] = [playsA, playsB].map((it) => (it ? `“${plain(it.clip.name || "unnamed")}”` : "none"));
    return nameA === nameB ? [`the clip ${nameA} has other keys in B than in A`] : contrast("the clip", nameA, nameB);
  }
  if (playsA) return contrastNumbers("the clip's time", playsA.time, playsB?.time);
  const [bonesA, bonesB] = [a, b].map((it) => it.moment.localBones(it.volume));
  return bonesA.flatMap(({ pose, size }, node) => {
    const other = bonesB[node];
    if (same(pose.position, other.pose.position) && same(pose.rotation, other.pose.rotation) && same(size, other.size))
      return [];
    const bone = `the bone ${a.moment.recording.nodeName({ volume: a.volume, node }, a.moment.instant)}'s `;
    return [
      ...poseDifferences(bone, pose, other.pose),
      ...contrast(`${bone}size`, size.join(" × "), other.size.join(" × ")),
    ];
  });
}

/** @type {(a: Side, b: Side) => string[]} */
function settingDifferences(a, b) {
  /** @type {(what: string, of: (side: Side) => string) => string[]} */
  const setting = (what, of) => contrast(what, of(a), of(b));
  const groupsOf = (/** @type {Side} */ side) => a.moment.recording.groupNames(side.state.groups);
  return [
    ...(same(a.state.groups, b.state.groups) ? [] : [`the groups are ${groupsOf(a)} in A and ${groupsOf(b)} in B`]),
    ...setting("it", ({ state }) => (state.isEnabled ? "enabled" : "disabled")),
    ...setting("it", ({ state }) => (state.isSolid ? "solid" : "not solid")),
    ...setting("the list of nodes that are off", ({ state }) => `[${state.off.join(", ")}]`),
    ...setting("the owner", ({ state, moment }) => moment.content.actors[state.owner].id),
    ...setting("it", ({ state: { hangsFrom: on }, moment }) =>
      on ? `on node ${on.node} of ${moment.content.volumes[on.volume].id}` : "on no node",
    ),
  ];
}

/** Each handle, with its places in the two lists. @param {{ id: string }[][]} lists */
function pairByHandle(lists) {
  const places = lists.map((list) => new Map(list.map((it, place) => [it.id, place])));
  return [...new Set(lists.flat().map((it) => it.id))].map((id) => ({ id, places: places.map((it) => it.get(id)) }));
}

/** @type {(moment: Moment, volume: Place | undefined) => Side | undefined} */
function sideOf(moment, volume) {
  const state = volume === undefined ? undefined : moment.state(volume);
  return volume === undefined || !state ? undefined : { moment, volume, state };
}

/** @type {(a: Recording, b: Recording) => (step: number) => Difference[]} */
export function stateComparer(a, b) {
  const volumes = pairByHandle([a.content.volumes, b.content.volumes]);
  const actors = pairByHandle([a.content.actors, b.content.actors]);
  const sameForm = formComparer(a.content, b.content);

  /** @type {(inA: Side | undefined, inB: Side | undefined) => string[]} */
  function volumeDifferences(inA, inB) {
    if (!inA || !inB) return [`only ${inA ? "A" : "B"} has it`];
    return [
      ...settingDifferences(inA, inB),
      ...poseDifferences("the ", inA.moment.ownPose(inA.volume), inB.moment.ownPose(inB.volume)),
      ...(sameForm(inA.state.form, inB.state.form) ? animationDifferences(inA, inB) : ["the shape differs"]),
    ];
  }

  return (step) => {
    const moments = [a, b].map((it) => new Moment(it, step - it.content.firstStep + 1));
    const [lengthA, lengthB] = moments.map((it) => it.recording.stepLength(it.instant));
    const lengths =
      Math.abs(lengthA - lengthB) > SECONDS_ROUNDING
        ? contrastNumbers("The step's length in seconds", lengthA, lengthB)
        : [];
    /** @type {Difference[]} */
    const found = lengths.map((text) => ({ step, actor: null, text }));
    for (const { id, places } of volumes) {
      const [inA, inB] = moments.map((moment, i) => sideOf(moment, places[i]));
      const either = inA ?? inB;
      if (!either) continue;
      const { recording } = either.moment;
      const actor = recording.actorOf(either.volume);
      for (const text of volumeDifferences(inA, inB)) {
        found.push({
          step,
          actor: recording.content.actors[actor].id,
          text: `${recording.actorName(actor)}, ${plain(id)}: ${text}`,
        });
      }
    }
    for (const { id, places } of actors) {
      const [inA, inB] = places.map((place, i) =>
        place === undefined ? undefined : moments[i].recording.healthAt(place, moments[i].instant),
      );
      for (const text of contrastNumbers("health", inA, inB)) {
        const name = places[0] === undefined ? b.actorName(places[1] ?? 0) : a.actorName(places[0]);
        found.push({ step, actor: id, text: `${name}: ${text}` });
      }
    }
    return found;
  };
}
