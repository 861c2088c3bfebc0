// Where the page starts.

import { start } from "#page/app.js";
import { byId } from "#page/dom.js";

const status = byId("status", HTMLElement);

/** The running page. Its tests import this to learn where things are drawn. */
export const app = await start().catch((/** @type {unknown} */ error) => {
  status.textContent = `This page could not show its recording. It may be cut short, or the browser may be too old. ${error}`;
  throw error;
});
status.hidden = true;
