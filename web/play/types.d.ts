// The page's own types, and through `views.d.ts` those of all that the server sends.

import type { Input, Shape, Sightings, TagMount } from "./views";

export * from "./views";

export type Point = [number, number];
export type Tone = NonNullable<Shape["tone"]>;
export type Table = Sightings;

export interface Pose {
  at: Point;
  heading: number;
}

/** An action that this device sent, with what the player was doing when they sent it. */
export interface OwnAction {
  revision: number;
  mode: Mode;
  confirmsStand: boolean;
  endsTurn: boolean;
}

/** How far the coach has got with this device's player, in one game system. */
export interface CoachProgress {
  done: string[];
  began?: { gameId: string; round: number };
  hasHeardTheEnd?: boolean;
  isOver: boolean;
}

/** What the player is doing on this device. Exactly one at a time. */
export type Mode =
  | { is: "watching"; unit?: string }
  | { is: "asking"; unit: string; target?: string; spot?: Point; shot?: string }
  | { is: "planning"; unit: string; pose: Pose; advice?: { pose: Pose; reason: string; stays: boolean } }
  | { is: "measuring"; points: Point[] }
  | { is: "picking"; input: Input; points: Point[]; finish: (points: Point[] | null) => void }
  | { is: "enrolling"; tag: number }
  /** `size` is the outline's length and width, once dragged. The units of `queue` are fitted next. */
  | { is: "mounting"; unit: string; mount: TagMount; size?: Point; queue?: string[] }
  | { is: "replaying"; revision: number };
export type ModeOf<Name> = Extract<Mode, { is: Name }>;
