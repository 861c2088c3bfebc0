// Version 1 of a recording, with its packed lists decoded. The Rust types in hitmask-record's `format` define it, and
// their comments say what each field means.

import type { Quat } from "#page/math/pose.js";
import type { Vec3 } from "#page/math/vector.js";

/** Steps from the start of the recording: 6.5 is halfway through its seventh step. */
export type Instant = number;
/** A place in one of the lists. */
export type Place = number;

export interface Content {
  firstStep: number;
  seconds: number[];
  isFlat: boolean;
  groups: { bit: number; name: string }[];
  actors: { id: string; name: string | null }[];
  shapes: Shape[];
  trees: Tree[];
  clips: Clip[];
  volumes: Volume[];
  touches: Touch[];
  bars: Bar[];
  swings: Swing[];
  healths: Health[];
}

export interface Volume {
  id: string;
  actor: Place;
  states: VolumeState[];
  frame: Channels;
  offset: Channels;
  play: { instants: Float32Array; clips: Uint32Array; times: Float32Array };
  bones: Channels[];
}

export interface VolumeState {
  from: Instant;
  until: Instant;
  form: { shape: Place } | { tree: Place };
  groups: number[];
  isEnabled: boolean;
  isSolid: boolean;
  off: Place[];
  owner: Place;
  hangsFrom: { volume: Place; node: Place } | null;
}

export interface Touch {
  from: Instant | null;
  until: Instant | null;
  sides: [TouchSide, TouchSide];
}

export interface TouchSide {
  volume: Place;
  groups: number[];
  node: Place | null;
}

export interface Keys {
  times: Float32Array;
  values: Float32Array;
}

export interface Channels {
  position?: Keys;
  rotation?: Keys;
  size?: Keys;
}

export interface Clip {
  name: string;
  digest: string;
  duration: number;
  framesPerSecond: number | null;
  nodes: Channels[];
}

export type Rounded = { kind: "rounded"; halfSides: Vec3; radius: number; isFlat: boolean };
export type HalfSpace = { kind: "halfSpace"; normal: Vec3 };
export type Mesh = { kind: "mesh"; vertices: Float32Array; triangles: Uint32Array; isFlat: boolean };
export type Lines = { kind: "lines"; points: Float32Array };
export type Union = { kind: "union"; members: { pose: number[]; shape: Place }[] };
export type Shape = Rounded | HalfSpace | Mesh | Lines | Union;

export interface Tree {
  nodes: { name: string; parent: Place | null; rest: number[] }[];
  parts: { node: Place; offset: number[]; shape: Place }[];
  scale: number;
  boxKind: string | null;
}

export type BarKind =
  "move" | "invulnerable" | "block" | "parry" | "armour" | "cancellable" | "stun" | "hitStop" | "dead";

export interface Bar {
  actor: Place;
  kind: BarKind;
  from: Instant;
  until: Instant;
  name: string | null;
}

export interface Swing {
  actor: Place | null;
  from: Instant;
  until: Instant;
  strikers: { volume: Place; node: Place | null }[];
  shot: { start: Vec3; end: Vec3; shape: Place | null; rotations: [Quat, Quat] } | null;
  lag: number;
  hits: Hit[];
  misses: Miss[];
}

export interface Hit {
  at: Instant;
  victim: Place;
  volume: Place;
  node: Place | null;
  point: Vec3;
  normal: Vec3;
  outcome: string;
  damage: number;
  stun: number | null;
  hitStop: number;
}

export interface Miss {
  target: Place;
  sentence: string;
  at: Instant;
  points: [Vec3, Vec3] | null;
  volume: Place | null;
  node: Place | null;
}

export interface Health {
  at: Instant;
  actor: Place;
  health: number;
}
