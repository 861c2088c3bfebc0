// Lays out the timeline: which bars each lane has, and in which row.

/** @import { Mark } from "#page/canvas.js" */
/** @import { Chapter } from "#page/embedded.js" */
/** @import { Instant, Place, Swing } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
/** @import { Outcome } from "#page/recording/swings.js" */
/** @import { Style } from "#page/styles.js" */
import { append } from "#page/collections.js";
import { clamp } from "#page/math/vector.js";
import { castOf } from "#page/recording/cast.js";
import { sidesFrom } from "#page/recording/masks.js";
import { outcomesOf, swingName, targetName, verdictOf } from "#page/recording/swings.js";
import { BAR_STYLES, SPAN_STYLES } from "#page/styles.js";
import { counted, plain } from "#page/text.js";

/**
 * A bar, or a mark at one instant.
 * @typedef {object} Item
 * @property {Instant} from
 * @property {Instant} until
 * @property {Style | Mark} style
 * @property {string} text What is written on it.
 * @property {string} hint Its tooltip.
 * @property {Swing} [swing] What a click on it selects.
 * @property {Outcome} [outcome]
 */

/** @typedef {{ name: string, actor: Place | null, rows: Item[][], top: number, height: number }} Lane */

export const ROW_HEIGHT = 17;
export const LANE_PADDING = 4;

/** Bars of one kind that overlap take up to so many rows. */
const MOST_ROWS = 4;

/** Puts each bar in the first row that is free. @param {Item[]} bars */
function rowsOf(bars) {
  /** @type {Item[][]} */
  const rows = [];
  for (const bar of bars.toSorted((a, b) => a.from - b.from)) {
    const free = rows.find((row) => row[row.length - 1].until <= bar.from + 1e-3);
    if (free || rows.length === MOST_ROWS) (free ?? rows[MOST_ROWS - 1]).push(bar);
    else rows.push([bar]);
  }
  return rows;
}

/** @param {Omit<Lane, "top" | "height">[]} lanes @returns {Lane[]} */
function stack(lanes) {
  let bottom = 0;
  return lanes.map((lane) => {
    const height = Math.max(lane.rows.length, 1) * ROW_HEIGHT + 2 * LANE_PADDING;
    bottom += height;
    return { ...lane, top: bottom - height, height };
  });
}

/** @type {(span: { from: Instant, until: Instant }, style: Style, text?: string) => Item} */
const barOf = ({ from, until }, style, text = style.label) => ({ from, until, style, text, hint: text });

/**
 * A swing's marks: one for each hit, or else one for its miss.
 * @param {Recording} recording
 * @param {Swing} swing
 * @returns {Item[]}
 */
function marksOf(recording, swing) {
  const outcomes = outcomesOf(recording, swing);
  return (swing.hits.length > 0 ? outcomes.filter((it) => it.hit) : [outcomes.at(0)]).map((outcome) => {
    const at = clamp(outcome?.at ?? swing.until, swing.from, swing.until);
    const hint = `${swingName(recording, swing)} — ${verdictOf(recording, swing, outcome)}${outcome ? `, ${targetName(recording, outcome)}` : ""}`;
    return { from: at, until: at, style: outcome?.hit ? "hit" : "miss", text: "", hint, swing, outcome };
  });
}

/** @param {Recording} recording @param {Swing[]} swings */
function swingRows(recording, swings) {
  const bars = swings.map((swing) => ({
    ...barOf(swing, SPAN_STYLES.swing, ""),
    hint: swingName(recording, swing),
    swing,
  }));
  return rowsOf(bars).map((row) => [...row, ...row.flatMap(({ swing }) => (swing ? marksOf(recording, swing) : []))]);
}

/** @param {Recording} recording @param {Place} actor */
function touchRows(recording, actor) {
  const bars = recording.touchesOf(actor).map((touch) => {
    const span = { from: touch.from ?? 0, until: touch.until ?? recording.steps };
    return barOf(span, SPAN_STYLES.touch, recording.partName(sidesFrom(recording, touch, actor)[1], span.from));
  });
  return rowsOf(bars);
}

/**
 * A lane for each fighter. Without combat, the lanes show touches.
 * @param {Recording} recording
 */
export function lanesOfFight(recording) {
  const { fighters, hasCombat } = castOf(recording);
  /** @type {Map<Place | null, Swing[]>} */
  const swingsOf = new Map();
  /** @type {Map<Place, Item[]>} */
  const blowsTo = new Map();
  for (const swing of recording.content.swings) {
    append(swingsOf, swing.actor, swing);
    for (const mark of marksOf(recording, swing))
      if (mark.outcome?.hit) append(blowsTo, mark.outcome.target, { ...mark, style: "struck" });
  }

  const actors = [...recording.content.actors.keys()].filter(
    (it) => fighters.has(it) || (!hasCombat && recording.touchesOf(it).length > 0),
  );
  const lanes = actors.map((actor) => {
    const bars = recording
      .barsOf(actor)
      .map((bar) => barOf(bar, BAR_STYLES[bar.kind], plain(bar.name ?? BAR_STYLES[bar.kind].label)));
    const [swings = [], ...moreSwings] = swingRows(recording, swingsOf.get(actor) ?? []);
    const rows = [
      ...rowsOf(bars.filter((bar) => bar.style === BAR_STYLES.move)),
      [...swings, ...(blowsTo.get(actor) ?? [])],
      ...moreSwings,
      ...rowsOf(bars.filter((bar) => bar.style !== BAR_STYLES.move)),
      ...(hasCombat ? [] : touchRows(recording, actor)),
    ];
    return { name: recording.actorName(actor), actor, rows: rows.filter((row) => row.length > 0) };
  });
  const queries = swingRows(recording, swingsOf.get(null) ?? []);
  return stack(queries.length > 0 ? [{ name: "Queries", actor: null, rows: queries }, ...lanes] : lanes);
}

/** A clip's phases, its windows and a sprite's pictures. @param {Chapter} chapter */
export function lanesOfChapter(chapter) {
  const { startup, active, recovery, picture, swing } = SPAN_STYLES;
  let from = chapter.from;
  /** @type {(style: Style, frames: number) => Item} */
  const phase = (style, frames) => {
    from += frames;
    return barOf({ from: from - frames, until: from }, style, `${style.label}: ${counted(frames, "frame")}`);
  };
  const { frames } = chapter;
  const phases = frames
    ? [phase(startup, frames.startup), phase(active, frames.active), phase(recovery, frames.recovery)]
    : [barOf(chapter, BAR_STYLES.move, plain(chapter.name))];
  const lanes = [
    { name: frames ? "Frame data" : "Clip", bars: phases.filter((it) => it.until > it.from) },
    { name: "Attack windows", bars: chapter.windows.map((it, i) => barOf(it, swing, `window ${i + 1}`)) },
    { name: "Pictures", bars: chapter.pictures.map((it) => barOf(it, picture, `picture ${it.number}`)) },
  ];
  return stack(
    lanes.filter((it) => it.bars.length > 0).map(({ name, bars }) => ({ name, actor: null, rows: rowsOf(bars) })),
  );
}
