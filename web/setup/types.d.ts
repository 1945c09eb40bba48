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
    cameras: number;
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

export interface CameraSettings {
  name: string;
  is_webcam: boolean;
  lens: string | null;
  links: { camera_url: string; guide_url: string } | null;
}

export interface Settings extends Preferences {
  id_blocks: number[][];
  ruler_mm: number;
  layout: Layout;
  cameras: CameraSettings[];
  uses_photos: boolean;
  is_undecided: boolean;
  simulated: boolean;
  table: string | null;
  problems: string[];
}

export interface Picture {
  version: number;
  size: Pixel;
  outlines: { id: number; corners: Pixel[] }[];
  grid: { step: string; lines: Pixel[][] } | null;
}

export interface Finding {
  name: string;
  value: string;
  level: Level;
  cure: string;
}

export interface LiveCamera {
  name: string;
  device: string;
  status: string;
  picture: Picture | null;
  check: Finding[];
}

export interface Live {
  cameras: LiveCamera[];
  warnings: string[];
  anchor_ids: number[];
  coverage: TagMap | null;
  heights: {
    measured: number[];
    lacking: number[];
    advice: string;
    stand_at: [number, number] | null;
  } | null;
}

export interface TagMap {
  studs: (number | null)[][];
  needed_studs: number | null;
  summary: string;
  cure: string;
  unseen_share: number;
  cameras_at: [number, number][];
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

export interface Calibration {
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
  cure?: { label: string; act: () => void };
}
