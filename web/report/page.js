// One file's page. It holds what is chosen (clip, channel and time), and keeps the parts in step with that.
import { createChannels } from 'report/channels.js';
import { channelOf, keyTimes, readBlock, readClips, readFindings } from 'report/data.js';
import { html } from 'report/dom.js';
import { createFindings, groupFindings } from 'report/findings.js';
import { drawHeader, drawScope } from 'report/frame.js';
import { createPlot } from 'report/plot.js';
import { drawSummary } from 'report/summary.js';

/** @import { Channel, Clip, Finding, PageData } from 'report/data.js' */
/** @import { Moment, Player } from 'player/player.js' */

/**
 * @param {HTMLElement} element @param {PageData} data @param {Clip[]} clips @param {(moment: Moment) => void} onChange
 * @returns {Promise<Player | null>} Null once the element says why there is none.
 */
async function startPlayer(element, data, clips, onChange) {
  try {
    if (data.noPlayer) throw new Error(data.noPlayer);
    const { mountPlayer } = await import('player/player.js');
    return await mountPlayer(element, {
      wasm: readBlock('sinew.wasm'),
      pack: readBlock('pack'),
      shader: new TextDecoder().decode(readBlock('sinew.glsl')),
      clips: clips.map(({ index, name, playable, channels }) => ({
        index,
        name,
        playable,
        keys: keyTimes(channels),
      })),
      nodeNames: data.nodeNames,
      onChange,
    });
  } catch (error) {
    const why = error instanceof Error ? error.message : String(error);
    element.replaceChildren(html('p', { id: 'no-player' }, html('b', {}, 'There is no player. '), why));
    return null;
  }
}

/**
 * The channel to plot when only a clip is chosen, and maybe a node.
 * @param {Clip} clip
 * @param {number | null} node
 */
function likelyChannel({ channels }, node) {
  const own = channels.filter((channel) => node !== null && channel.node === node);
  const pool = own.length ? own : channels;
  return pool.find(({ moves }) => moves) ?? pool.at(0);
}

/**
 * Where a finding happens: the time that it measured, or for a seam the end.
 * @param {Finding} finding
 * @param {Clip} clip
 */
const timeOf = ({ measured, code }, clip) => measured.time ?? (code === 'LOOP_SEAM' ? clip.last : 0);

/** @param {PageData} data */
export async function drawPage(data) {
  const findings = readFindings(data);
  const clips = readClips(data, findings);
  const listed = clips.filter(({ leftOut }) => !leftOut);
  /** @type {Player | null} */
  let player = null;
  /** @type {{ clip?: Clip, channel?: Channel, node: number | null, time: number }} */
  const chosen = { node: null, time: 0 };

  const plot = createPlot((time) => {
    setTime(time);
    player?.show({ time });
  });
  const channels = createChannels(
    listed,
    (clip) => go(clip, likelyChannel(clip, chosen.node), 0),
    (channel) => {
      go(clips[channel.clip], channel, chosen.time);
      plot.element.scrollIntoView({ block: 'nearest' });
    },
  );
  const screen = html('section', { id: 'player', class: 'card', 'aria-label': 'Player' });
  const stage = html('div', { id: 'stage' }, screen, plot.element);

  /** @param {number} time */
  function setTime(time) {
    chosen.time = time;
    plot.setTime(time);
  }

  /** @param {Clip} clip @param {Channel | undefined} channel */
  function choose(clip, channel) {
    Object.assign(chosen, { clip, channel });
    channels.show(clip, channel);
    plot.show(clip, channel);
  }

  /**
   * @param {Clip} clip
   * @param {Channel | undefined} channel
   * @param {number} time
   * @param {number | null} node
   */
  function go(clip, channel, time, node = channel?.node ?? null) {
    choose(clip, channel);
    setTime(time);
    chosen.node = node;
    player?.show({ clip: clip.index, node, time, keys: channel?.curve ? keyTimes([channel]) : null });
  }

  /** @param {Finding} finding */
  function goToFinding(finding) {
    const clip = finding.clip === null ? chosen.clip : clips[finding.clip];
    if (!clip || clip.leftOut) return player?.show({ node: finding.node });
    const channel = channelOf(clips, finding) ?? likelyChannel(clip, finding.node);
    go(clip, channel, timeOf(finding, clip), finding.node ?? channelOf(clips, finding)?.node ?? null);
  }

  /** @param {Moment} moment */
  function follow({ clip: index, node, time }) {
    const clip = clips[index ?? -1];
    if (clip && (clip !== chosen.clip || node !== chosen.node)) {
      const channel = likelyChannel(clip, node);
      chosen.node = node;
      choose(clip, channel);
      if (channel && node !== null && channel.node === node) player?.show({ keys: keyTimes([channel]) });
    }
    setTime(time);
  }

  const list = createFindings(findings, (finding) => {
    goToFinding(finding);
    stage.scrollIntoView({ block: 'nearest' });
  });
  const summary = drawSummary(data, listed, (clip) => {
    go(clip, likelyChannel(clip, null), 0);
    stage.scrollIntoView({ block: 'nearest' });
  });
  const folder = data.path.slice(0, data.path.lastIndexOf('/') + 1);
  document.body.append(
    drawHeader(data, { ...data, title: data.path.slice(folder.length) }, [
      ['Folder', folder],
      ['Content', data.content],
      ['Reviewed', data.scene],
      ['Generator', data.generator],
      ['SHA-256', data.sha256],
    ]),
    html('main', { class: 'split' }, summary, list, stage, channels.element),
    drawScope(data.checked, data.notChecked),
  );

  // The page opens on the gravest finding that has a channel, or else on the first clip that plays.
  const gravest = groupFindings(findings)
    .flat()
    .find((finding) => finding.severity !== 'info' && channelOf(clips, finding));
  const first = listed.find(({ playable, last }) => playable && last > 0) ?? listed.at(0);
  if (gravest) goToFinding(gravest);
  else if (first) go(first, likelyChannel(first, null), 0);

  await new Promise((resolve) => setTimeout(resolve)); // The findings need not wait for the model.
  player = await startPlayer(screen, data, listed, follow);
  if (chosen.clip) go(chosen.clip, chosen.channel, chosen.time, chosen.node);
  Object.assign(window, { sinewPlayer: player });
}
