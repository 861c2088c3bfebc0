// The recordings that examples/fights has made, and the tool. `.ci/page` says where they are.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { readContent } from "#page/recording/read.js";
import { Recording } from "#page/recording/recording.js";

/** @param {string} name */
export function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run these tests with .ci/page`);
  return value;
}

/** @param {string} name */
export const fight = (name) => join(setting("FIGHTS"), `${name}.hitmask`);

/** @param {string} path From the folder `crates`. */
export const inCrates = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** @param {string} name */
export const load = async (name) => new Recording(name, await readContent(readFileSync(fight(name), "base64")));

let pages = 0;

/**
 * Runs the tool with the name of a new page after these arguments.
 * @param {string[]} command
 */
export function runTool(...command) {
  const page = join(setting("FIGHTS"), `page-${process.pid}-${pages++}.html`);
  return { printed: execFileSync(setting("HITMASK"), [...command, page], { encoding: "utf8" }), page };
}

/** The same, for the page's address. @param {string[]} command */
export const writePage = (...command) => pathToFileURL(runTool(...command).page).href;
