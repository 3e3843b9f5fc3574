/** The bytes of a file. A string stands for its UTF-8. */
export type Bytes = Uint8Array | ArrayBuffer | string;

/** Files by their paths, with `/` between folders. */
export type Files = Record<string, Bytes>;

export interface Finding {
  /** `sinew explain CODE` says what it means. */
  code: string;
  severity: 'error' | 'warning' | 'info';
  pass: string;
  message: string;
  /** How to mend it. */
  fix: string;
  /** Where it is in the file, as a JSON pointer. */
  pointer: string;
  animation: number | null;
  animation_name: string | null;
  channel: number | null;
  node: number | null;
  /** The node's. */
  name: string | null;
  /** The file breaks a rule of glTF. */
  invalid: boolean;
  /** It will probably not play as meant. */
  affects_playback: boolean;
  measured: Record<string, number | null>;
  [field: string]: unknown;
}

/** One entry of `files` in the JSON report. `sinew/review.schema.json` has every field. */
export interface Report {
  failed: boolean;
  /** The worst first. */
  findings: Finding[];
  animations: { animation: number; name: string | null; [field: string]: unknown }[];
  checked: string[];
  not_checked: string[];
  [field: string]: unknown;
}

export interface LoadOptions {
  /** The buffers and images that a glTF names, by their paths from its folder. Nothing else is read or fetched. */
  files?: Files;
}

export interface ReviewOptions extends LoadOptions {
  /** The name of a built-in profile, such as `threejs`, or a profile as an object. */
  profile?: string | object;
}

/** Reviews a GLB or a glTF. A damaged file gives a failed report. It rejects only for a wrong profile, or for want of memory. */
export function review(model: Bytes, options?: ReviewOptions): Promise<Report>;

export interface Result {
  /** 0 for success, 1 for a failed review or a difference, 2 for an error. */
  status: number;
  stdout: string;
  stderr: string;
  /** Those that the command wrote. */
  files: Record<string, Uint8Array>;
}

/** Runs any verb of the command on files in memory. It never touches the disk. */
export function run(words: readonly string[], files?: Files): Promise<Result>;

/** Loads the nodes and animations of a GLB, a glTF or a pack. It rejects if the file has no animation that can play. */
export function load(model: Bytes, options?: LoadOptions): Promise<Model>;

export interface Model {
  /** In the file's order. A root's `parent` is null. */
  readonly nodes: readonly { name: string; parent: number | null }[];
  /** In the file's order. `duration` is in seconds, or null for one that cannot be played. */
  readonly animations: readonly { name: string; duration: number | null }[];
  /** Makes one character, at rest. */
  createPlayer(): Player;
}

export interface PlayOptions {
  /** The seconds of the cross-fade from whatever is playing. The default is 0. */
  fade?: number;
  /** The default is true. Otherwise the animation holds its end. */
  loop?: boolean;
  /** The default is 1. Below 0 it plays in reverse. */
  speed?: number;
}

/** A node's local transform and morph weights. */
export interface NodePose {
  readonly translation: Float32Array;
  /** A unit quaternion: x, y, z, w. */
  readonly rotation: Float32Array;
  readonly scale: Float32Array;
  readonly weights: Float32Array;
}

export interface Player {
  /** By node. `advance` writes into the same arrays each time. */
  readonly pose: readonly NodePose[];
  /** Plays the animation of that name or index. One that is playing keeps its time. */
  play(animation: string | number, options?: PlayOptions): void;
  /** Moves time on, and updates `pose`. */
  advance(seconds: number): void;
  /** Frees it now. Otherwise its memory lasts as long as the model. */
  destroy(): void;
}
