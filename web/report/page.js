// One file's page. It holds what is chosen, and keeps the player, the plot and the address in step with that.
import { readAddress, writeAddress, writeAddressSoon } from 'report/address.js';
import { createChannels } from 'report/channels.js';
import { channelOf, keyTimes, readClips, readFindings } from 'report/data.js';
import { html } from 'report/dom.js';
import { createFindings, groupFindings } from 'report/findings.js';
import { drawHeader, drawScope } from 'report/frame.js';
import { createPlot } from 'report/plot.js';
import { createStage } from 'report/stage.js';
import { drawSummary } from 'report/summary.js';
import { readWords } from 'report/words.js';

/** @import { Address } from 'report/address.js' */
/** @import { Channel, Clip, Finding, PageData } from 'report/data.js' */
/** @import { Moment, Player } from 'player/player.js' */
/**
 * @typedef {object} Choice
 * @property {Finding} [finding]
 * @property {Clip} [clip] Without one, the rest pose.
 * @property {number | null} node
 * @property {Channel} [target] A channel of any clip. The plot is of the chosen clip's with the same target.
 * @property {number} time
 */

/** @param {Choice} choice */
const plotted = ({ clip, target }) =>
  target?.clip === clip?.index ? target : clip?.channels.find(({ title }) => title === target?.title);

/** @param {Channel[]} channels @param {string} [path] The one to prefer. */
const likeliest = (channels, path) =>
  channels.find((channel) => channel.path === path) ?? channels.find(({ moves }) => moves) ?? channels.at(0);

/** @param {Clip | undefined} clip @param {number | null} node */
const channelsOfNode = (clip, node) =>
  clip?.channels.filter((one) => node !== null && one.node === node) ?? [];

/**
 * When a finding happens: the time that it measured, or for a seam the end.
 * @param {Finding} finding
 * @param {Clip} clip
 * @returns {number | undefined}
 */
const timeOf = ({ measured, code }, clip) =>
  measured.time ?? (code === 'LOOP_SEAM' || code === 'LOOP_PROBABLY_OPEN' ? clip.last : undefined);

/** @param {PageData} data */
export async function drawPage(data) {
  const { floats, packs } = readWords();
  const findings = readFindings(data);
  const clips = readClips(data, findings, floats);
  const listed = clips.filter(({ leftOut }) => !leftOut);
  /** @type {Player | null} */
  let player = null;
  /** @type {Choice} */
  let chosen = { node: null, time: 0 };

  /** @returns {Partial<Address>} */
  const address = () => ({
    finding: chosen.finding && findings.indexOf(chosen.finding),
    clip: chosen.clip?.index,
    node: chosen.node,
    channel: plotted(chosen)?.index,
    time: chosen.time,
  });

  /** @param {Choice} choice @param {boolean} setsTime Setting the player's time pauses it. */
  function show(choice, setsTime = true) {
    chosen = choice;
    const { finding, clip, node, target, time } = choice;
    const channel = plotted(choice);
    const morphNames = node === null ? [] : (player?.morphNames(node) ?? []);
    const nodeName =
      node === null ? '' : `node ${node}${data.nodeNames[node] ? ` "${data.nodeNames[node]}"` : ''}`;
    list.mark(finding);
    if (clip) channels.show(clip, channel);
    plot.show({
      clip,
      channel,
      wanted: target?.title ?? nodeName,
      others: channelsOfNode(clip, node),
      morphNames,
    });
    plot.setTime(time);
    const keys = channel?.curve ? keyTimes([channel]) : null;
    player?.show({ clip: clip?.index ?? null, node, keys, time: setsTime ? time : null });
  }

  /** @param {Choice} choice @param {boolean} [setsTime] */
  function go(choice, setsTime) {
    show(choice, setsTime);
    writeAddress(address());
  }

  /** @param {number} time */
  function setTime(time) {
    chosen.time = time;
    plot.setTime(time);
    writeAddressSoon(address());
  }

  /** @param {Finding} finding @returns {Choice} */
  function choiceOfFinding(finding) {
    const clip = finding.clip === null ? chosen.clip : listed.find(({ index }) => index === finding.clip);
    const pool = finding.node === null ? (clip?.channels ?? []) : channelsOfNode(clip, finding.node);
    const target = channelOf(clips, finding) ?? likeliest(pool);
    const time = (clip && timeOf(finding, clip)) ?? 0;
    return { finding, clip, node: finding.node ?? target?.node ?? null, target, time };
  }

  /** It keeps the plot's target if the clip has that. @param {Clip} clip @returns {Choice} */
  function choiceOfClip(clip) {
    const target = plotted({ ...chosen, clip }) ?? likeliest(clip.channels);
    return { clip, node: target?.node ?? null, target, time: 0 };
  }

  /** An address may have been typed, and so may give only some of the choice. @param {Address} given */
  function choiceOfAddress(given) {
    const finding = findings[given.finding ?? -1];
    if (finding && given.time === null) return choiceOfFinding(finding);
    const clip = listed.find(({ index }) => index === given.clip);
    const target = clip?.channels[given.channel ?? -1];
    const node = data.nodeNames[given.node ?? -1] === undefined ? null : given.node;
    return { finding, clip, node: target ? (target.node ?? node) : node, target, time: given.time ?? 0 };
  }

  /** The gravest finding that has a channel, or else the first clip that plays. */
  function openingChoice() {
    const gravest = groupFindings(findings)
      .flat()
      .find((finding) => finding.severity !== 'info' && channelOf(clips, finding));
    const first = listed.find(({ playable, last }) => playable && last > 0) ?? listed.at(0);
    return gravest ? choiceOfFinding(gravest) : first ? choiceOfClip(first) : chosen;
  }

  /** @param {Moment} moment */
  function followPlayer({ clip: index, node, time }) {
    const clip = clips[index ?? -1];
    if (clip === chosen.clip && node === chosen.node) return setTime(time);
    const own = channelsOfNode(clip, node);
    const target =
      node === chosen.node && chosen.target ? chosen.target : likeliest(own, chosen.target?.path);
    return go({ clip, node, target, time }, false);
  }

  /** @param {Channel} target */
  const goToChannel = (target) =>
    go({ clip: clips[target.clip], node: target.node, target, time: chosen.time });

  const plot = createPlot((time) => {
    setTime(time);
    player?.show({ time });
  }, goToChannel);
  const stage = createStage(plot.element);
  const channels = createChannels(
    listed,
    (clip) => go(choiceOfClip(clip)),
    (channel) => {
      goToChannel(channel);
      plot.element.scrollIntoView({ block: 'nearest' });
    },
  );
  const list = createFindings(findings, (finding) => {
    go(choiceOfFinding(finding));
    stage.reveal();
  });
  const summary = drawSummary(data, listed, (clip) => {
    go(choiceOfClip(clip));
    stage.reveal();
  });
  const folder = data.path.slice(0, data.path.lastIndexOf('/') + 1);
  const header = drawHeader(data, { ...data, title: data.path.slice(folder.length) }, [
    ['Folder', folder],
    ['Content', data.content],
    ['Reviewed', data.scene],
    ['Generator', data.generator],
    ['SHA-256', data.sha256],
  ]);
  document.body.append(
    html('main', { class: 'split' }, header, summary, list.element, stage.element, channels.element),
    drawScope(data.checked, data.notChecked),
  );

  function followAddress() {
    const given = readAddress();
    show(given ? choiceOfAddress(given) : openingChoice());
  }
  followAddress();
  addEventListener('hashchange', followAddress);

  /** @param {Clip} clip */
  const marksOf = (clip) =>
    findings.flatMap((finding) => {
      const time = finding.clip === clip.index ? timeOf(finding, clip) : undefined;
      const { severity, code, message } = finding;
      const choose = () => go(choiceOfFinding(finding));
      return time === undefined ? [] : [{ time, severity, label: `${severity} ${code}: ${message}`, choose }];
    });
  player = await stage.start(data.noPlayer, {
    packs,
    clips: listed.map((clip) => ({
      index: clip.index,
      name: clip.name,
      animations: [clip.playable ? clip.index : null],
      keys: () => keyTimes(clip.channels),
      marks: () => marksOf(clip),
    })),
    nodeNames: data.nodeNames,
    size: data.modelSize,
    onChange: followPlayer,
  });
  show(chosen);
}
