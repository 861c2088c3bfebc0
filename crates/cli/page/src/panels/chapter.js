// The details of a clip: its frame data, and the boxes of the present frame.

/** @import { Chapter } from "#page/embedded.js" */
/** @import { Instant } from "#page/recording/format.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { element, facts, section } from "#page/dom.js";
import { clamp } from "#page/math/vector.js";
import { Moment } from "#page/recording/moment.js";
import { boundsOf, kindOf } from "#page/recording/pieces.js";
import { endOfStep, holds } from "#page/recording/recording.js";
import { counted, number, plain } from "#page/text.js";

/** Frames count from 1. @param {Chapter} chapter @param {Instant} instant */
export const frameOf = (chapter, instant) => endOfStep(instant) - chapter.from;

/** @param {Chapter} chapter @param {Instant} instant */
function phaseOf(chapter, instant) {
  const { frames, windows } = chapter;
  if (!frames) return undefined;
  const frame = frameOf(chapter, instant);
  if (frame <= frames.startup) return "startup";
  if (frame > frames.startup + frames.active) return "recovery";
  return windows.some((it) => it.from < endOfStep(instant) && it.until > endOfStep(instant) - 1)
    ? "active"
    : "between windows";
}

/** @param {Piece} piece */
function sizeOf(piece) {
  const { shape } = piece;
  if (shape.kind === "mesh") return `mesh of ${counted(shape.triangles.length / 3, "triangle")}`;
  if (shape.kind !== "rounded") return shape.kind === "lines" ? "chain" : "half-space";
  if (shape.isFlat) {
    const { low, high, diagonal } = boundsOf([piece]);
    // The library insets a box by a hair, so that two which abut do not touch. This rounds that away.
    const rounded = (/** @type {number} */ value) =>
      Number(value.toFixed(clamp(2 - Math.floor(Math.log10(diagonal)), 0, 6)));
    return `x ${rounded(low[0])} to ${rounded(high[0])}, y ${rounded(low[1])} to ${rounded(high[1])}`;
  }
  const sides = shape.halfSides.map((half) => number(2 * (half + shape.radius), 3));
  if (kindOf(shape) === "capsule") return `capsule ${sides[1]} long, ${sides[0]} across`;
  return kindOf(shape) === "ball" ? `sphere ${sides[0]} across` : `${kindOf(shape)} ${sides.join(" × ")}`;
}

/** @param {Recording} recording @param {Chapter} chapter @param {Instant} instant */
export function describeChapter(recording, chapter, instant) {
  const { frames, windows, from, until, framesPerSecond } = chapter;
  const now = new Moment(recording, instant);
  const phase = phaseOf(chapter, instant);
  const picture = chapter.pictures.find((it) => holds(it, instant));
  const seconds = (/** @type {Instant} */ at) => number((at - from) / framesPerSecond, 3);

  /** @type {[string, string][]} */
  const rows = [
    ["Frame", `${frameOf(chapter, instant)} of ${until - from}, at ${framesPerSecond} a second`],
    ["Length", `${number(chapter.seconds)} s, ${chapter.loops ? "loops" : "plays once"}`],
    ["Windows", windows.map((it) => `${seconds(it.from)} to ${seconds(it.until)} s`).join(", ") || "none"],
  ];
  if (picture) rows.splice(1, 0, ["Picture", String(picture.number)]);
  const figures = Object.entries(frames ?? {}).map(([name, count]) =>
    element("div", name === phase ? "current" : "", element("b", "", String(count)), ` ${name}`),
  );
  const boxes = recording.content.volumes.flatMap((_, volume) => {
    const kind = now.tree(volume)?.boxKind;
    return now
      .pieces(volume)
      .map((piece) => `${kind ? `${plain(kind)} · ` : ""}${recording.nodeName(piece, instant)}: ${sizeOf(piece)}`);
  });
  return [
    element(
      "h2",
      "",
      ...(phase ? [element("span", phase === "active" ? "badge solid" : "badge", phase)] : []),
      element("bdi", "", plain(chapter.name)),
    ),
    ...(frames ? [element("div", "figures", ...figures)] : []),
    facts(rows),
    ...section("Boxes in this frame", boxes, "None."),
  ];
}
