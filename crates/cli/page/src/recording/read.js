// Decodes a recording's file. The tool has checked the file before it wrote the page.

/** @import { Content } from "#page/recording/format.js" */

const PACKED_FLOATS = new Set(["times", "values", "instants", "vertices", "points"]);
const PACKED_INTEGERS = new Set(["clips", "triangles"]);

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} key @param {unknown} value */
function unpack(key, value) {
  if (typeof value !== "string") return value;
  if (PACKED_FLOATS.has(key)) return new Float32Array(bytesOf(value).buffer);
  return PACKED_INTEGERS.has(key) ? new Uint32Array(bytesOf(value).buffer) : value;
}

/**
 * The file is a line that names its version, and then gzipped JSON.
 * @param {string} base64
 * @returns {Promise<Content>}
 */
export async function readContent(base64) {
  const file = bytesOf(base64);
  const zipped = new Blob([file.subarray(file.indexOf("\n".charCodeAt(0)) + 1)]);
  const json = await new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return JSON.parse(json, unpack);
}
