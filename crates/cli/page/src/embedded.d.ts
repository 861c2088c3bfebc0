// What the tool writes into the page. The Rust types in src/page define it.

import type { Instant } from "#page/recording/format.js";

export interface Embedded {
  /** One, or two to compare. Each `file` is the recording's bytes in base64. */
  recordings: { name: string; file: string }[];
  /** Empty unless the page shows a model's clips. */
  chapters: Chapter[];
  firstChapter: number;
  /** What the reader should know, such as that the start of a scene is left out. */
  notes: string[];
}

/** The steps in which one clip plays. Each step is one frame. */
export interface Chapter {
  name: string;
  from: Instant;
  until: Instant;
  seconds: number;
  loops: boolean;
  framesPerSecond: number;
  windows: { from: Instant; until: Instant }[];
  /** `null` for a clip with no attack window. */
  frames: { startup: number; active: number; recovery: number } | null;
  /** A sprite's pictures, numbered from 1 as in Aseprite. */
  pictures: { from: Instant; until: Instant; number: number }[];
}
