// Draws the timeline.

/** @import { Pen } from "#page/canvas.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Axis } from "#page/timeline/axis.js" */
/** @import { Item, Lane } from "#page/timeline/lanes.js" */
import { drawBar, drawMark, drawText } from "#page/canvas.js";
import { INK, LOOKS } from "#page/styles.js";
import { NAMES_WIDTH, RULER_HEIGHT } from "#page/timeline/axis.js";
import { LANE_PADDING, ROW_HEIGHT } from "#page/timeline/lanes.js";

/** @param {Pen} pen @param {Axis} axis @param {Item} item @param {number} y @param {boolean} isSelected */
function paintItem(pen, axis, { from, until, style, text }, y, isSelected) {
  const [left, right] = [Math.max(axis.xOf(from), NAMES_WIDTH - 20), Math.min(axis.xOf(until), axis.width + 20)];
  if (right < left) return;
  if (typeof style === "string")
    return drawMark(pen, style, left, y + ROW_HEIGHT / 2 - 1, isSelected ? INK.accent : INK.text);
  drawBar(pen, style, left, y, right - left, ROW_HEIGHT - 2);
  const start = Math.max(left, NAMES_WIDTH) + 4;
  const room = right - start - 2;
  if (text && room > Math.min(pen.measureText(text).width, 40))
    drawText(pen, text, start, y + ROW_HEIGHT / 2 - 0.5, room);
  if (isSelected) {
    pen.strokeStyle = INK.accent;
    pen.lineWidth = 2;
    pen.strokeRect(left - 1, y - 1, right - left + 2, ROW_HEIGHT);
  }
}

/** @param {Pen} pen @param {Axis} axis @param {Lane} lane @param {number} top @param {Store["selection"]} selection */
function paintLane(pen, axis, lane, top, selection) {
  const swing = selection.kind === "swing" ? selection.swing : null;
  lane.rows.forEach((row, place) => {
    for (const item of row)
      paintItem(pen, axis, item, top + LANE_PADDING + place * ROW_HEIGHT + 1, item.swing === swing);
  });
  const isSelected = selection.kind === "actor" ? selection.actor === lane.actor : swing?.actor === lane.actor;
  pen.fillStyle = INK.panel;
  pen.fillRect(0, top, NAMES_WIDTH - 7, lane.height);
  pen.fillStyle = INK.accent;
  if (isSelected) pen.fillRect(0, top, 3, lane.height);
  drawText(
    pen,
    lane.name,
    12,
    top + LANE_PADDING + ROW_HEIGHT / 2,
    NAMES_WIDTH - 24,
    isSelected ? INK.accent : INK.text,
  );
  pen.fillStyle = INK.line;
  pen.fillRect(0, top + lane.height - 1, axis.width, 1);
}

/**
 * The steps that get a number, each with the pixel at which it starts.
 * @param {Axis} axis
 * @param {number} firstNumber The number of the step that starts at instant 0.
 */
function ticksOf(axis, firstNumber) {
  const least = (24 + 7 * String(Math.ceil(firstNumber + axis.range.until)).length) / axis.pixelsPerStep;
  const decade = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  const gap = decade * ([1, 2, 5].find((it) => it * decade >= least) ?? 10);
  const first = Math.ceil((Math.floor(axis.from) + firstNumber) / gap) * gap;
  const ticks = Array.from({ length: Math.ceil(axis.steps / gap) + 1 }, (_, i) => first + i * gap);
  return ticks
    .filter((it) => it - firstNumber < axis.range.until)
    .map((step) => ({ step, x: Math.max(axis.xOf(step - firstNumber), NAMES_WIDTH) }));
}

/** @param {Pen} pen @param {Axis} axis @param {Lane[]} lanes @param {number} scrolled @param {Store} store */
export function paintTimeline(pen, axis, lanes, scrolled, { recording, chapter, selection, instant, firstDifference }) {
  const height = pen.canvas.clientHeight;
  const ticks = ticksOf(axis, chapter ? 1 - chapter.from : recording.content.firstStep);
  pen.fillStyle = `${INK.line}90`;
  for (const { x } of ticks) pen.fillRect(Math.round(x), 0, 1, height);
  const startOfStep = Math.max(axis.xOf(Math.max(Math.ceil(instant), 1) - 1), NAMES_WIDTH);
  pen.fillStyle = `${INK.text}14`;
  pen.fillRect(startOfStep, 0, axis.pixelsPerStep, height);

  for (const lane of lanes) {
    const top = RULER_HEIGHT + lane.top - scrolled;
    if (top + lane.height > RULER_HEIGHT && top < height) paintLane(pen, axis, lane, top, selection);
  }

  pen.fillStyle = INK.panel;
  pen.fillRect(0, 0, axis.width, RULER_HEIGHT);
  drawText(pen, chapter ? "Frame" : "Step", 12, RULER_HEIGHT / 2, NAMES_WIDTH, INK.faint);
  ticks.forEach(({ step, x }, i) => {
    pen.fillStyle = INK.faint;
    pen.fillRect(Math.round(x), 8, 1, RULER_HEIGHT - 8);
    const room = (ticks[i + 1]?.x ?? axis.width) - x - 6;
    if (pen.measureText(String(step)).width <= room)
      drawText(pen, String(step), x + 5, RULER_HEIGHT / 2 + 2, room, INK.faint);
  });
  pen.fillStyle = INK.line;
  pen.fillRect(0, RULER_HEIGHT - 1, axis.width, 1);

  const differs = firstDifference === undefined ? Infinity : Math.max(axis.xOf(firstDifference - 1), NAMES_WIDTH);
  if (differs < axis.width) drawBar(pen, LOOKS.other, differs, RULER_HEIGHT - 6, axis.width - differs, 6);
  const x = axis.xOf(instant);
  if (x < NAMES_WIDTH - 1) return;
  pen.fillStyle = INK.text;
  pen.fillRect(x - 0.75, 0, 1.5, height);
  pen.fill(new Path2D(`M${x - 5} 0h10v4l-5 5l-5-5z`));
}
