// A folder is dragged with the mouse from another program's window, as from a file manager. Run it under xvfb-run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { folderWith, slide } from '../../tests/cross/common.js';
import { launch, reportSays, visit } from './browser.js';

await launch({ headless: false });

const SOURCE_WINDOW = `import gi, sys
gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk
window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=60, default_height=60)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda window, context, data, *rest: data.set_uris([sys.argv[1]]))
window.connect("map-event", lambda *all: print("ready", flush=True))
window.show()
Gtk.main()`;

async function dragFolder(folder) {
  // Debian's own Python has the module.
  const source = spawn('/usr/bin/python3', ['-c', SOURCE_WINDOW, pathToFileURL(folder).href], { stdio: ['ignore', 'pipe', 'inherit'] });
  await once(source.stdout, 'data');
  const path = Array.from({ length: 20 }, (_, i) => `mousemove ${40 + 25 * i} ${40 + 20 * i} sleep 0.1`).join(' ');
  execFileSync('xdotool', `mousemove 30 30 mousedown 1 ${path} mouseup 1 sleep 0.5`.split(' '));
  source.kill();
  await once(source, 'exit');
}

test('a dragged folder gives its model and its buffer, on the empty page and on a report', () =>
  visit(async (page) => {
    const { gltf, bin } = slide({ uri: '../données/a.bin' });
    for (const name of ['first', 'second']) {
      await dragFolder(join(folderWith({ [`${name}/modèles/a.gltf`]: gltf, [`${name}/données/a.bin`]: bin }), name));
      await reportSays(page, `${name}/modèles/a.gltf: review passed`);
    }
  }));
