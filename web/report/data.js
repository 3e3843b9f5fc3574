// Reads what src/review/report/html_data.c and html_diff.c wrote. In a row, a sentence is its number in `sentences`.

/** @import { Curve } from 'report/curve.js' */

/**
 * @typedef {{ sinew: string, failOn: string, profile: string, profileSource: string }} Settings
 * @typedef {{ path: string, failed: boolean, totals: string, content: string, checked: string[],
 *   notChecked: string[] }} Verdict
 * @typedef {Settings & { files: (Verdict & { page: string, codes: [string, string][] })[] }} IndexData
 * @typedef {number | null} Index
 * @typedef {[code: number, severity: number, pass: number, explanation: number, fix: number, pointer: number,
 *   message: number, clip: Index, channel: Index, node: Index, measured: [string, number][], command: number,
 *   consequence: number]} FindingRow
 * @typedef {{ rate: number, otherChannels: number[], error: number, time: number }} Resampling How the receiver
 *   plays a cubic: at `rate`, or if that is 0, between its keys and those of the `otherChannels`.
 * @typedef {[sentences: number[], worst: Index[], node: Index, moves: boolean, curve?: number[],
 *   resampling?: Resampling]} ChannelRow
 * @typedef {{ name: string, summary: string, last: Index, playable: boolean, leftOut: boolean,
 *   cells: string[], channels: ChannelRow[] }} ClipRow
 * @typedef {Settings & Verdict & { index: string | null, sha256: string, generator: string, scene: string, noPlayer: string,
 *   modelSize: string, summaryColumns: string[], nodeNames: string[], findings: FindingRow[], clips: ClipRow[],
 *   sentences: string[] }} PageData
 * @typedef {{ samples: [start: number, count: number], end: number, distance: number, time: number, node: Index,
 *   property: string }} Gap The samples are among the page's floats, at even times from 0 to `end`.
 * @typedef {{ name: string, animations: Index[], different: boolean, gap?: Gap }} Pair
 * @typedef {{ sinew: string, paths: string[], different: boolean, summary: string[], noPlayer: string,
 *   nodeNames: string[], partners: Index[], pairs: Pair[] }} DiffData
 */

/**
 * @typedef {{ code: string, severity: string, pass: string, explanation: string, fix: string, pointer: string,
 *   message: string, clip: Index, channel: Index, node: Index, measured: Record<string, number>,
 *   command: string, consequence: string }} Finding
 * @typedef {{ says: string, storage: string, worst: Finding | null }} Pass
 * @typedef {{ clip: number, index: number, title: string, path: string, node: Index, moves: boolean,
 *   motion: string, passes: Pass[], findings: Finding[], curve: Curve | null,
 *   resampling: Resampling | null }} Channel
 * @typedef {{ index: number, name: string, summary: string, last: number, playable: boolean,
 *   leftOut: boolean, cells: string[], channels: Channel[] }} Clip
 */

/**
 * The bytes of one of the page's base64 blocks.
 * @param {string} id
 */
export function readBlock(id) {
  const text = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {PageData} data @returns {Finding[]} */
export function readFindings({ findings, sentences }) {
  return findings.map((row) => ({
    code: sentences[row[0]],
    severity: sentences[row[1]],
    pass: sentences[row[2]],
    explanation: sentences[row[3]],
    fix: sentences[row[4]],
    pointer: sentences[row[5]],
    message: sentences[row[6]],
    clip: row[7],
    channel: row[8],
    node: row[9],
    measured: Object.fromEntries(row[10]),
    command: sentences[row[11]],
    consequence: sentences[row[12]],
  }));
}

/** @param {Float32Array} floats @param {number[]} shape @param {string} mode @returns {Curve} */
function readCurve(floats, [times, values, keys, width, rotation], mode) {
  return {
    times: floats.subarray(times, times + keys),
    values: floats.subarray(values, values + keys * width * (mode === 'CUBICSPLINE' ? 3 : 1)),
    width,
    mode,
    isRotation: rotation === 1,
  };
}

/** @param {PageData} data @param {Finding[]} findings @param {Float32Array} floats @returns {Clip[]} */
export function readClips(data, findings, floats) {
  const clips = data.clips.map((row, clip) => ({
    ...row,
    index: clip,
    last: row.last ?? 0,
    channels: row.channels.map(([numbers, worst, node, moves, shape, resampling], index) => {
      const said = numbers.map((number) => data.sentences[number]);
      const [timesStorage, valuesStorage, title, motion, mode, path] = said.slice(worst.length);
      const passes = worst.map((finding, pass) => ({
        says: said[pass],
        storage: [timesStorage, valuesStorage][pass] ?? '',
        worst: finding === null ? null : findings[finding],
      }));
      const curve = shape ? readCurve(floats, shape, mode) : null;
      /** @type {Finding[]} */
      const own = [];
      return {
        clip,
        index,
        title,
        path,
        node,
        moves,
        motion,
        passes,
        findings: own,
        curve,
        resampling: resampling ?? null,
      };
    }),
  }));
  for (const finding of findings) channelOf(clips, finding)?.findings.push(finding);
  return clips;
}

/** @param {Clip[]} clips @param {Finding} finding @returns {Channel | undefined} */
export function channelOf(clips, { clip, channel }) {
  return clips[clip ?? -1]?.channels[channel ?? -1];
}

/**
 * Every time at which one of the channels has a key, rising.
 * @param {Channel[]} channels
 */
export function keyTimes(channels) {
  /** @type {Map<number, Float32Array>} Channels share their times. */
  const distinct = new Map();
  for (const { curve } of channels) if (curve) distinct.set(curve.times.byteOffset, curve.times);
  /** @type {Set<number>} */
  const all = new Set();
  for (const times of distinct.values()) for (const time of times) all.add(time);
  return [...all].sort((a, b) => a - b);
}
