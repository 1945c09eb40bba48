// What the server sends. Written by `python -m tablecam.server.page_types`: change the Python, not this.

/** A game's own fields, which the page only passes along. */
export type Values = Record<string, any>;

export interface Actor {
  id: string;
  name: string;
  side: string;
  map: string;
  at: [number, number] | null;
}

export interface Album {
  is_on: boolean;
  table_pictures: number;
  close_ups: CloseUp[];
  most_close_ups: number;
  most_caption_characters: number;
  used_mb: number;
  budget_mb: number;
}

export interface Attacked {
  type: "attack";
  unit: Actor;
  target: Actor;
  weapon: string;
  chance: number;
  range: string;
  verb: string;
  rolls: number[];
  harmed: boolean;
}

export interface Board {
  revision: number;
  last: Entry | null;
  name: string;
  rules: Rules;
  unit: LengthUnit;
  mm_per_unit: number;
  layout: MapPlacement;
  in_set_up: boolean;
  is_laying_out: boolean;
  turn: Turn;
  result: string;
  winners: string[];
  computer: Record<string, "easy" | "hard"> | null;
  status: Status;
  sides: Side[];
  units: Unit[];
  terrain: string[];
  map_on_table: string;
  maps: Record<string, Shape[]>;
}

export interface Card {
  subtitle: string;
  stats: Stat[];
  tracks: Track[];
  sheets: Sheet[];
  notes: string[];
  diagram: string[];
}

export interface Chance {
  label: string;
  value: number;
}

export interface CloseUp {
  id: number;
  url: string;
  caption: string;
  author: string;
  may_change: boolean;
}

export interface Damaged {
  type: "damage";
  unit: Actor;
  amount: number;
  what: string;
  left: number | null;
}

export interface Design {
  values: Record<string, any>;
  recorded: Record<string, any>;
  inputs: Input[];
  every_input: Input[];
  unit: Inspection;
  side: Inspection | null;
}

export interface Ended {
  type: "end";
  winners: string[];
  how: string;
}

export interface Entry {
  revision: number;
  time: string;
  author: string;
  type: string | null;
  outcome: Outcome;
  text: string;
  rolls: RollRecord[];
  events: (Moved | Attacked | Damaged | Lost | TurnBegan | Ended)[];
  overruled: string[];
}

export interface Errand {
  unit: string;
  start: [number, number] | null;
  goal: [[number, number], number];
}

export interface Evenness {
  game_id: string;
  revision: number;
  games: number;
  most_games: number;
  is_running: boolean;
  shares: SideShare[];
  favourite: string;
  problem: string;
}

export interface Explanation {
  title: string;
  blocks: Markup[];
  more: PageLink;
}

export interface Fault {
  fault: string;
  id: string;
  revision: number;
}

export interface FieldProblem {
  path: (number | string)[];
  cause: string;
}

export interface Fleet {
  units: Record<string, any>[];
  sides: string[];
}

export interface Forces {
  sides: Record<string, Inspection>;
  units: Record<string, Inspection>;
  templates: Record<string, Record<string, any>>;
  fleets: Record<string, string>;
}

export interface Game {
  revision: number;
  last: Entry | null;
  name: string;
  rules: Rules;
  unit: LengthUnit;
  mm_per_unit: number;
  layout: MapPlacement;
  in_set_up: boolean;
  is_laying_out: boolean;
  turn: Turn;
  result: string;
  winners: string[];
  computer: Record<string, "easy" | "hard"> | null;
  status: Status;
  sides: Side[];
  units: Unit[];
  terrain: string[];
  map_on_table: string;
  maps: Record<string, Shape[]>;
  id: string;
  offers: Offer[];
  panels: string[];
  undo: string | null;
  redo: string | null;
}

export interface GameSystem {
  id: string;
  title: string;
  scenarios: Record<string, string>;
}

export interface Games {
  saved: SavedGame[];
  systems: GameSystem[];
}

export interface Guide {
  terms: string[];
  jargon: string[];
  lessons: Record<string, string>;
  rules: PageLink[];
  general: PageLink[];
  other_games: PageLink[];
}

export interface Highlights {
  revision: number;
  preview: Preview | null;
  errands: Errand[];
}

export interface Histogram {
  label: string;
  lowest: number;
  step: number;
  bars: number[];
  mark: number | null;
}

export interface Input {
  name: string;
  label: string;
  widget: "number" | "text" | "words" | "toggle" | "choice" | "choices" | "point" | "points" | "grid" | "group" | "rows" | "json";
  help?: string;
  lowest?: number | null;
  highest?: number | null;
  whole?: boolean;
  optional?: boolean;
  options?: Option[];
  parts?: Input[];
  default?: unknown;
  is_rare?: boolean;
  is_length?: boolean;
}

export interface Inspection {
  stats: Stat[];
  problems: string[];
  notes: string[];
  facts: Record<string, unknown>;
}

export interface KeptTable {
  url: string;
  bounds_mm: [number, number, number, number];
  map: string;
}

export interface LengthUnit {
  symbol: string;
  plural: string;
  mm: number;
  decimals: number;
}

export interface Lost {
  type: "loss";
  unit: Actor;
  fate: string;
}

export interface ManualPage {
  file: string;
  title: string;
  blocks: Markup[];
}

export interface MapPlacement {
  size_mm: [number, number];
  origin_mm: [number, number];
  rotation_deg: number;
}

export interface Markup {
  tag: string;
  children: Markup[];
  text: string;
  file: string;
  anchor: string;
}

export interface Measurement {
  range: number;
  error: number;
  ends: [[number, number], [number, number]];
  sight: Verdict | null;
  shapes: Shape[];
}

export interface Mistake {
  line: number | null;
  cause: string;
}

export interface Modifier {
  label: string;
  value: string;
  rule: string;
}

export interface MoveVerdict {
  verdict: Verdict;
  summary: string;
  end: [[number, number], number];
  confirm: Offer | null;
  details: string[];
  warnings: string[];
  shapes: Shape[];
  facts: Record<string, unknown>;
  alternatives: Offer[];
  headline: string;
  figure: Stat | null;
}

export interface Moved {
  type: "move";
  unit: Actor;
  path: [number, number][];
  heading: number;
  how: string;
}

export interface Odds {
  label: string;
  verdict: Verdict;
  chances: Chance[];
  worth: number;
  to_roll: string;
  stats: Stat[];
  modifiers: Modifier[];
  histogram: Histogram | null;
  shapes: Shape[];
  fire: Offer | null;
  facts: Record<string, unknown>;
  is_minor: boolean;
  headline: string;
  note: string;
  is_untimely: boolean;
}

export interface Offer {
  label: string;
  action: Values;
  inputs?: Input[];
  detail?: string;
  rank?: "urgent" | "main" | "usual" | "rare";
  rolls_dice?: boolean;
  asks_first?: boolean;
  ends_turn?: boolean;
  question?: string;
  verdict?: Verdict;
  is_impossible?: boolean;
}

export interface Opponent {
  doing: "nothing" | "playing" | "waiting-for-models" | "paused";
  side: string;
  unit: string;
  reason: string;
  to_carry: string[];
  problem: string;
}

export interface Option {
  value: string | number;
  label: string;
}

export interface Outcome {
  text: string;
  weight: number;
  tone: "plain" | "faint" | "info" | "good" | "warn" | "bad";
  unit: string;
  cause: string;
  rolls: number[];
}

export interface PageLink {
  title: string;
  file: string;
  anchor: string;
}

export interface Panel {
  title: string;
  notes: string[];
  sheets: Sheet[];
  offers: Offer[];
}

export interface PanelAnswer {
  revision: number;
  panel: Panel | null;
}

export interface PastPictures {
  table: KeptTable | null;
  close_ups: CloseUp[];
}

export interface Picture {
  number: number;
  bounds_mm: [number, number, number, number];
}

export interface PlanAnswer {
  revision: number;
  move: MoveVerdict;
  shapes: Shape[];
  best_shot: Threat | null;
  best_reply: Threat | null;
}

export interface Preview {
  unit: string;
  target: string | null;
  chance: number | null;
  figure: string;
  sentence: string;
  note: string;
  tone: "plain" | "faint" | "info" | "good" | "warn" | "bad";
  shapes: Shape[];
  end: [[number, number], number] | null;
}

export interface Projector {
  is_simulated: boolean;
  error_mm: number | null;
  problem: string;
}

export interface QuickGame {
  id: string;
  title: string;
  models: number[];
  has_computer: boolean;
}

export interface QuickGames {
  games: QuickGame[];
}

export interface RollRecord {
  label: string;
  instruction: string;
  result: number;
  shown: number[];
  asks_for: "total" | "hits" | null;
}

export interface RollRequest {
  label: string;
  instruction: string;
  asks_for: "total" | "hits";
  lowest: number;
  highest: number;
}

export interface Room {
  is_host: boolean;
  name: string | null;
  sides: string[];
  my_seat: Seat | null;
  waiting_for: string[];
  questions: SeatQuestion[];
  seats: Seat[];
  reserved_sides: string[];
  any_side: boolean;
  is_demo: boolean;
  join_url: string | null;
  join_version: string;
  notice: string;
  offers_a_copy: boolean;
  showing: SharedMeasurement | null;
  screens: number;
  projector: Projector | null;
  opponent: Opponent;
  evenness: Evenness | null;
}

export interface Rules {
  title: string;
  credit: string;
  terrain_kinds: Record<string, string>;
}

export interface RulesCheck {
  mistakes: Mistake[];
  warnings: string[];
  title: string;
  summary: string;
}

export interface RulesFiles {
  examples: RulesText[];
  of_the_open_game: RulesText | null;
}

export interface RulesText {
  title: string;
  text: string;
}

export interface SavedGame {
  id: string;
  name: string;
  rules: string;
  entries: number;
  played: string;
  problem: string;
  can_be_restored: boolean;
}

export interface ScreenAddresses {
  screen: string;
  projector: string | null;
}

export interface Seat {
  id: string;
  name: string;
  sides: string[];
}

export interface SeatQuestion {
  seat: string;
  name: string;
  sides: string[];
  is_returning: boolean;
}

export interface Settings {
  values: Record<string, any>;
  inputs: Input[];
  corrections: Input[];
}

export interface Shape {
  kind: "area" | "outline" | "line" | "arrow" | "label";
  paths: [number, number][][];
  tone?: "plain" | "faint" | "info" | "good" | "warn" | "bad";
  label?: string;
  dashed?: boolean;
  side?: string;
}

export interface SharedMeasurement {
  number: number;
  by: string;
  text: string;
  ends: [[number, number], [number, number]];
}

export interface Sheet {
  title: string;
  columns: string[];
  rows: string[][];
}

export interface Side {
  name: string;
  colour: string;
  mine: boolean;
}

export interface SideShare {
  side: string;
  share: number;
  lowest: number;
  highest: number;
}

export interface Sightings {
  revision: number;
  status: string;
  warnings: string[];
  live: boolean;
  extent_mm: [number, number, number, number] | null;
  picture: Picture | null;
  stands: Record<string, Stand>;
  tags: Tag[];
}

export interface Stand {
  at: [number, number];
  heading: number;
  error: number;
  stored: [number, number, number];
  seen: boolean;
  resting: boolean;
  standing: "in-place" | "aside" | "moved";
  move: MoveVerdict | null;
}

export interface Stat {
  label: string;
  value: string;
  tone: "plain" | "faint" | "info" | "good" | "warn" | "bad";
}

export interface Status {
  headline: string;
  reminders: string[];
  stats: Stat[];
}

export interface Suggestion {
  at: [number, number];
  heading: number;
  reason: string;
  stays: boolean;
}

export interface Tag {
  id: number;
  loose: boolean;
  at: [number, number];
  heading: number;
  picture_from_mm: [number, number, number] | null;
}

export interface TagMount {
  id: number;
  size_mm: number;
  height_mm: number;
  ahead_mm: number;
  left_mm: number;
  rotation_deg: number;
}

export interface TapAnswer {
  revision: number;
  offers: Offer[];
  card?: Card;
  shapes?: Shape[];
  best_shot?: Threat | null;
  measurement?: Measurement;
  off_bow_deg?: number;
  shots?: Odds[];
  range_between_stands?: number | null;
}

export interface Threat {
  attacker: string;
  target: string;
  target_id: string;
  weapon: string;
  chance: number | null;
}

export interface Throw {
  dots: [number, number, number][];
  pixels_from_table: number[][] | null;
  shades: [number, number][][];
  dark_dots: [number, number, number][];
  error_mm: number | null;
  problem: string;
}

export interface Track {
  label: string;
  left: number;
  full: number;
}

export interface Turn {
  round: number;
  phase: string;
  side: string;
  order: string[];
  done: string[];
  ready_to_stop: string[];
  quiet_rounds: number;
}

export interface TurnBegan {
  type: "turn";
  round: number;
  phase: string;
  side: string;
}

export interface Unit {
  model: "ship" | "station" | "figure" | "vehicle" | "missile" | "rock";
  badge: string;
  to_do: string;
  is_out: boolean;
  on_map: boolean;
  health: number | null;
  speed: number;
  course_deg: number | null;
  base: "rectangle" | "round" | null;
  id: string;
  name: string;
  side: string;
  colour: string;
  mine: boolean;
  is_ordnance: boolean;
  whereabouts: string;
  map: string;
  at: [number, number] | null;
  heading: number;
  length: number;
  width: number;
  tags: TagMount[];
}

export interface Verdict {
  answer: "yes" | "close" | "no";
  reason: string;
  rule: string;
}
