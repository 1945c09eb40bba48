// What the routes under /ui/setup answer.

export type Step = "camera" | "print" | "anchors" | "join";
export type Pixel = [number, number];
export type Level = "good" | "poor" | "bad" | "unknown";

export interface Preferences {
  step: Step;
  unit: string;
  plan: {
    length: string;
    width: string;
    place: string;
    height: string;
    setback: string;
    view_deg: number;
    lines: number;
    light: string;
  };
  sheets: { paper: string; studs: number; players: number; tags_each: number };
}

export interface Layout {
  method: string;
  distances: Record<string, string>;
}

export interface Settings extends Preferences {
  id_blocks: number[][];
  ruler_mm: number;
  layout: Layout;
  source: string | null;
  simulated: boolean;
  table: string | null;
  lens: string | null;
  problems: string[];
}

export interface Picture {
  version: number;
  size: Pixel;
  anchor_ids: number[];
  marks: { id: number; corners: Pixel[] }[];
  grid: { step: string; lines: Pixel[][] } | null;
}

export interface Finding {
  name: string;
  value: string;
  level: Level;
  cure: string;
}

export interface Live {
  camera: string;
  status: string;
  warnings: string[];
  picture: Picture | null;
  check: Finding[];
}

export interface TagMap {
  studs: (number | null)[][];
  needed_studs: number | null;
  summary: string;
  cure: string;
  camera_at: [number, number];
  aspect: number;
}

export interface Joining {
  game: string;
  url: string;
  address: string;
  addresses: { ip: string; adapter: string }[];
  port: number;
  phone_arrived: boolean;
  players: { name: string; sides: string[] }[];
}

export interface Sitting {
  advice: string;
  views: number;
  wanted_views: number;
  can_finish: boolean;
  cells: boolean[][];
  share: number;
  corners: Pixel[];
}

export interface Outcome {
  level: Level;
  text: string;
}
