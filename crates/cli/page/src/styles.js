// How each kind of thing is drawn. The colours are from Okabe and Ito's palette for colour-blind readers, and no
// meaning rests on a colour alone: there is also a pattern, a shape or a word.

/** @import { BarKind } from "#page/recording/format.js" */

/** @typedef {"none" | "stripes" | "dots" | "bars" | "crosses"} Pattern */
/** @typedef {{ label: string, colour: string, pattern: Pattern }} Style */
/**
 * A style in the view. With an alpha of 1 it hides what is behind it.
 * @typedef {Style & { alpha: number, isDashed?: boolean }} Look
 */

export const INK = {
  text: "#e8ecf2",
  faint: "#97a3b4",
  line: "#2c3543",
  panel: "#171c24",
  back: "#10141a",
  accent: "#f0e442",
};
export const FONT = "12px system-ui, sans-serif";

/**
 * The view draws them in this order. One with no label is left out of the legend.
 * @satisfies {Record<string, Look>}
 */
export const LOOKS = {
  scenery: { label: "Level or zone", colour: "#8793a6", pattern: "none", alpha: 0.2 },
  body: { label: "Body", colour: "#4a9fd8", pattern: "none", alpha: 1 },
  touching: { label: "Touching", colour: "#a8dcff", pattern: "dots", alpha: 1 },
  weapon: { label: "Weapon", colour: "#cfd6e0", pattern: "none", alpha: 1 },
  past: { label: "Then", colour: "#cc79a7", pattern: "dots", alpha: 1 },
  chosen: { label: "Selected", colour: "#f0e442", pattern: "crosses", alpha: 1 },
  striking: { label: "Striking", colour: "#f58a1f", pattern: "stripes", alpha: 1 },
  bystander: { label: "", colour: "#6f93b3", pattern: "none", alpha: 0.2 },
  shell: { label: "Outer volume", colour: "#a8dcff", pattern: "none", alpha: 0.1, isDashed: true },
  blast: { label: "Blast", colour: "#f58a1f", pattern: "stripes", alpha: 0.3 },
  pushBox: { label: "Push box", colour: "#2fc79b", pattern: "none", alpha: 0.06, isDashed: true },
  off: { label: "Switched off", colour: "#97a3b4", pattern: "crosses", alpha: 0.12, isDashed: true },
  path: { label: "Swept path", colour: "#ffb84d", pattern: "none", alpha: 0.26 },
  ghost: { label: "", colour: "#ffcf87", pattern: "none", alpha: 0.22 },
  other: { label: "Other recording", colour: "#f08fc6", pattern: "stripes", alpha: 0.55, isDashed: true },
};

/** @type {Record<BarKind, Style>} */
export const BAR_STYLES = {
  move: { label: "move", colour: "#4a9fd8", pattern: "none" },
  invulnerable: { label: "invulnerable", colour: "#e8ecf2", pattern: "dots" },
  block: { label: "block", colour: "#2fc79b", pattern: "bars" },
  parry: { label: "parry", colour: "#2fc79b", pattern: "crosses" },
  armour: { label: "armour", colour: "#9fb4d9", pattern: "crosses" },
  cancellable: { label: "cancellable", colour: "#8793a6", pattern: "dots" },
  stun: { label: "stun", colour: "#cc79a7", pattern: "stripes" },
  hitStop: { label: "hit stop", colour: "#f0e442", pattern: "bars" },
  dead: { label: "dead", colour: "#6b7585", pattern: "crosses" },
};

/** The timeline's other bars. @satisfies {Record<string, Style>} */
export const SPAN_STYLES = {
  swing: { label: "swing", colour: "#f58a1f", pattern: "stripes" },
  touch: { label: "touch", colour: "#a8dcff", pattern: "dots" },
  startup: { label: "startup", colour: "#4a9fd8", pattern: "none" },
  active: { label: "active", colour: "#f58a1f", pattern: "stripes" },
  recovery: { label: "recovery", colour: "#9fb4d9", pattern: "dots" },
  picture: { label: "picture", colour: "#8793a6", pattern: "none" },
};
