/** A file that the user gave, or one inside a zip that they gave. */
export interface GivenFile {
  path: string;
  /** The file, or the zip that holds it. */
  blob: Blob;
  inZip?: { name: string; size: number };
}

/** A model, and all the files that came with it. */
export interface Model {
  path: string;
  files: GivenFile[];
}

/** A repair that the review offers. */
export interface Repair {
  /** `safe` leaves playback as it is, `mistake` needs `fix --code`, and `bake` rewrites curves. */
  kind: 'safe' | 'mistake' | 'bake';
  code: string;
  /** Of the first finding that it repairs. */
  message: string;
  count: number;
  needsFps: boolean;
}

export interface Report {
  page: Blob;
  repairs: Repair[];
  /** Why the file could not be read whole, or ''. */
  problem: string;
}

/** What the worker does for the page. */
export interface Jobs {
  profiles(): Promise<string[]>;
  listZip(zip: GivenFile): Promise<GivenFile[]>;
  review(model: Model, profile: string | GivenFile): Promise<Report>;
  compare(earlier: Model, later: Model): Promise<Report>;
  fix(model: Model, repairs: Repair[], fps: string): Promise<{ file: GivenFile; account: string }>;
}

/** `fraction` is left out where the end is not known. */
export interface Progress {
  step: string;
  fraction?: number;
}
