// The details of an actor, at the present instant.

/** @import { Instant, Place } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { element, facts, section } from "#page/dom.js";
import { isTouching, maskAt, sidesFrom, spanOf, touchesInStep } from "#page/recording/masks.js";
import { Moment } from "#page/recording/moment.js";
import { holds } from "#page/recording/recording.js";
import { BAR_STYLES } from "#page/styles.js";
import { number, plain, vector } from "#page/text.js";

/** @param {Moment} now @param {Place} volume */
function volumeLines(now, volume) {
  const state = now.state(volume);
  if (!state) return [];
  const { recording, instant } = now;
  const playing = now.playing(volume);
  const words = [
    recording.groupNames(state.groups),
    state.isSolid && "solid",
    !state.isEnabled && "disabled",
    state.hangsFrom && `held by ${recording.partName(state.hangsFrom, instant)}`,
    playing && `plays ${plain(playing.clip.name || "a clip")} at ${playing.time.toFixed(3)} s`,
  ];
  return [`${plain(now.content.volumes[volume].id)}: ${words.filter(Boolean).join(" · ")}`];
}

/** @param {Recording} recording @param {Place} actor @param {Instant} instant */
function touchLines(recording, actor, instant) {
  return touchesInStep(recording, actor, instant).map((touch) => {
    const [mine, theirs] = sidesFrom(recording, touch, actor);
    const part = recording.nodeName(mine, instant);
    const when = isTouching(touch, instant)
      ? ""
      : spanOf(touch).from > instant
        ? ", later in this step"
        : ", earlier in this step";
    return `${recording.partName(theirs, instant)}: ${recording.groupNames(theirs.groups)}${part && `, first on ${part}`}${when}`;
  });
}

/** @param {Recording} recording @param {Place} actor @param {Instant} instant */
export function describeActor(recording, actor, instant) {
  const now = new Moment(recording, instant);
  const volumes = recording.volumesOf(actor).filter((volume) => now.state(volume));
  const states = volumes.flatMap((volume) => now.state(volume) ?? []);
  const doing = recording.barsOf(actor).filter((bar) => holds(bar, instant));
  const health = recording.healthAt(actor, instant);
  const mask = maskAt(recording, actor, instant);

  /** @type {[string, string][]} */
  const rows = [["Handle", plain(recording.content.actors[actor].id)]];
  if (health !== undefined) rows.push(["Health", number(health, 6)]);
  if (doing.length > 0)
    rows.push(["Doing", doing.map((bar) => plain(bar.name ?? BAR_STYLES[bar.kind].label)).join(", ")]);
  if (volumes.length > 0) {
    rows.push(["Groups", recording.groupNames([...new Set(states.flatMap((state) => state.groups))])]);
    rows.push(["Position", vector(now.pose(volumes[0]).position)]);
    if (states[0].owner !== actor) rows.push(["Owner", recording.actorName(states[0].owner)]);
  }
  const bits = mask.reduce((sum, it) => (it.touching ? sum | (1n << BigInt(it.bit)) : sum), 0n);
  const maskLines = mask.map(({ bit, touching, entered, exited }) => {
    const words = [touching && "touching", entered && "enters in this step", exited && "exits in this step"];
    return `${touching ? "■" : "□"} ${recording.groupName(bit)} (bit ${bit}): ${words.filter(Boolean).join(", ")}`;
  });
  return [
    element("h2", "", element("bdi", "", recording.actorName(actor))),
    facts(rows),
    ...section(`Mask 0x${bits.toString(16)}`, maskLines, "No bit is set in this step."),
    ...section("Touches", touchLines(recording, actor, instant), "None in this step."),
    ...section(
      "Volumes",
      volumes.flatMap((volume) => volumeLines(now, volume)),
      "None in this step.",
    ),
  ];
}
