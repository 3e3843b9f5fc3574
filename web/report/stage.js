// The column that holds the player above a plot.
import { readBlock } from 'report/data.js';
import { html } from 'report/dom.js';

/** @import { Player, PlayerOptions } from 'player/player.js' */

/** @param {HTMLElement} plot */
export function createStage(plot) {
  const screen = html('section', { id: 'player', class: 'card', 'aria-label': 'Player' });
  const element = html('div', { id: 'stage' }, screen, plot);
  return {
    element,
    reveal: () => element.scrollIntoView({ block: 'nearest' }),
    /**
     * @param {string} whyNot Empty if the page has a player.
     * @param {Omit<PlayerOptions, 'wasm' | 'shader'>} options
     * @returns {Promise<Player | null>} Null once the page says why there is none.
     */
    async start(whyNot, options) {
      await new Promise((resolve) => setTimeout(resolve)); // The rest of the page need not wait for the model.
      try {
        if (whyNot) throw new Error(whyNot);
        const { mountPlayer } = await import('player/player.js');
        const shader = new TextDecoder().decode(readBlock('sinew.glsl'));
        const player = await mountPlayer(screen, { ...options, wasm: readBlock('sinew.wasm'), shader });
        Object.assign(window, { sinewPlayer: player });
        return player;
      } catch (error) {
        const why = error instanceof Error ? error.message : String(error);
        screen.replaceChildren(html('p', { id: 'no-player' }, html('b', {}, 'There is no player. '), why));
        return null;
      }
    },
  };
}
