// Names and numbers as the page shows them.

/** Controls, line breaks, and the marks that set the direction of text. */
const STEERING = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/**
 * Text from a game, on one line and of a bounded length. Controls become escapes.
 * @param {string} text
 */
export function plain(text, longest = 60) {
  const letters = [
    ...text.slice(0, 2 * longest + 2).replace(STEERING, (it) => `\\u{${it.charCodeAt(0).toString(16)}}`),
  ];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : letters.join("");
}

/** To four digits, or as many as are asked for. @param {number} value */
export const number = (value, digits = 4) => String(Number(value.toPrecision(digits)));

/** To three decimals. @param {number[]} values */
export const vector = (values) => `(${values.map((it) => Number(it.toFixed(3))).join(", ")})`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count, 9)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
