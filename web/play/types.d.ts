// What the server sends. The Python dataclasses of the same names are the source of truth.

export type Point = [number, number];
export type Tone = "plain" | "faint" | "info" | "good" | "warn" | "bad";
// biome-ignore lint/suspicious/noExplicitAny: a game's own fields, which the page only passes along
export type Values = Record<string, any>;

export interface Pose {
  at: Point;
  heading: number;
}
export interface Shape {
  kind: "area" | "outline" | "line" | "arrow" | "label";
  paths: Point[][];
  tone: Tone;
  label?: string;
  dashed?: boolean;
  side?: string;
}
export interface Input {
  name: string;
  label: string;
  widget: string;
  help?: string;
  lowest?: number | null;
  highest?: number | null;
  whole?: boolean;
  optional?: boolean;
  options?: { value: string | number; label: string }[];
  parts?: Input[];
  default?: unknown;
}
export interface Offer {
  label: string;
  action: Values;
  inputs: Input[];
  detail?: string;
  rank?: "urgent" | "main" | "usual" | "rare";
  rolls_dice?: boolean;
  asks_first?: boolean;
}
export interface Stat {
  label: string;
  value: string;
  tone: Tone;
}
export interface Track {
  label: string;
  left: number;
  full: number;
}
export interface Sheet {
  title: string;
  columns: string[];
  rows: string[][];
}
export interface Card {
  subtitle: string;
  stats: Stat[];
  tracks: Track[];
  sheets: Sheet[];
  notes: string[];
  diagram: string[];
}
export interface Panel {
  title: string;
  notes: string[];
  sheets: Sheet[];
  offers: Offer[];
}
export interface Inspection {
  stats: Stat[];
  problems: string[];
  notes: string[];
}
export interface Verdict {
  answer: "yes" | "close" | "no";
  reason: string;
  rule: string;
}
export interface MoveVerdict {
  verdict: Verdict;
  summary: string;
  end: [Point, number];
  confirm: Offer | null;
  alternatives: Offer[];
  details: string[];
  warnings: string[];
  shapes: Shape[];
}
export interface Chance {
  label: string;
  value: number;
}
export interface Histogram {
  label: string;
  lowest: number;
  step: number;
  bars: number[];
  mark: number | null;
}
export interface Odds {
  label: string;
  verdict: Verdict;
  chances: Chance[];
  to_roll: string;
  stats: Stat[];
  modifiers: { label: string; value: string; rule: string }[];
  histogram: Histogram | null;
  shapes: Shape[];
  fire: Offer | null;
  is_minor: boolean;
}
export interface Measurement {
  range: number;
  error: number;
  ends: [Point, Point];
  sight: Verdict | null;
  shapes: Shape[];
}
export interface TapAnswer {
  revision: number;
  offers: Offer[];
  card?: Card;
  shapes?: Shape[];
  measurement?: Measurement;
  off_bow_deg?: number;
  shots?: Odds[];
}
export interface Threat {
  attacker: string;
  target: string;
  weapon: string;
  chances: Chance[];
}
export interface PlanAnswer {
  revision: number;
  /** The mode in which it was asked for. */
  about: Mode;
  move: MoveVerdict;
  shapes: Shape[];
  best_shot: Threat | null;
  best_reply: Threat | null;
}
export interface TagMount {
  id: number;
  size_mm: number;
  height_mm: number;
  ahead_mm: number;
  left_mm: number;
  rotation_deg: number;
}
export interface Unit {
  id: string;
  name: string;
  side: string;
  colour: string;
  mine: boolean;
  map: string;
  at: Point | null;
  heading: number;
  length: number;
  width: number;
  tags: TagMount[];
  model: string;
  badge: string;
  to_do: string;
  is_out: boolean;
  on_map: boolean;
}
export interface RollRequest {
  label: string;
  instruction: string;
  asks_for: "total" | "hits";
  lowest: number;
  highest: number;
}
export interface Entry {
  revision: number;
  time: string;
  author: string;
  text: string;
  overruled: string[];
  rolls: { label: string; instruction: string; result: number; shown: number[] }[];
}
export interface Board {
  revision: number;
  name: string;
  last: Entry | null;
  rules: { title: string; credit: string; terrain_kinds: Record<string, string> };
  unit: { symbol: string; mm: number; decimals: number };
  mm_per_unit: number;
  layout: { size_mm: Point; origin_mm: Point; rotation_deg: number };
  in_set_up: boolean;
  turn: { round: number; side: string };
  result: string;
  status: { headline: string; reminders: string[]; stats: Stat[] };
  sides: { name: string; colour: string; mine: boolean }[];
  units: Unit[];
  terrain: string[];
  map_on_table: string;
  maps: Record<string, Shape[]>;
}
export interface Game extends Board {
  id: string;
  offers: Offer[];
  panels: string[];
  undo: string | null;
  redo: string | null;
}
export interface Fault {
  fault: string;
  id: string;
  revision: number;
}
export interface Stand extends Pose {
  error: number;
  stored: number[];
  seen: boolean;
  resting: boolean;
  standing: "in-place" | "aside" | "moved";
  move: MoveVerdict | null;
}
export interface Tag extends Pose {
  id: number;
  loose: boolean;
}
export interface Table {
  revision: number;
  status: string;
  warnings: string[];
  live: boolean;
  extent_mm?: [number, number, number, number] | null;
  picture: { number: number; bounds_mm: [number, number, number, number]; from_mm: number[] | null } | 0;
  stands: Record<string, Stand>;
  tags: Tag[];
}
export interface Room {
  is_host: boolean;
  name: string | null;
  sides: string[];
  any_side: boolean;
  is_demo: boolean;
  seats: { id: string; name: string; sides: string[] }[];
  join_url: string | null;
  join_version: string;
  notice: string;
  showing: { number: number; by: string; text: string; ends: [Point, Point] } | null;
}

/** What the player is doing on this device. Exactly one at a time. */
export type Mode =
  | { is: "watching"; unit?: string }
  | { is: "asking"; unit: string; target?: string; spot?: Point; shot?: number }
  | { is: "planning"; unit: string; pose: Pose }
  | { is: "measuring"; points: Point[] }
  | { is: "picking"; input: Input; points: Point[]; finish: (points: Point[] | null) => void }
  | { is: "enrolling"; tag: number }
  | { is: "mounting"; unit: string; mount: TagMount }
  | { is: "replaying"; revision: number };
export type ModeOf<Name> = Extract<Mode, { is: Name }>;
