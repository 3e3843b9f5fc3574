#!/usr/bin/env node
// The `sinew` command.
import { createRequire } from 'node:module';
import { disk, withForwardSlashes } from './disk.js';
import { runCommand } from './instance.js';
import { modules } from './modules.js';

// By default V8 optimises over 150 functions during one review, and the command ends before that pays. It prints an
// error for a flag that it does not know, so later versions are left alone.
if (parseInt(process.versions.v8) <= 13) {
  createRequire(import.meta.url)('node:v8').setFlagsFromString('--wasm-tiering-budget=200000000');
}

const words = process.argv.slice(2).map((word) => (process.platform === 'win32' ? withForwardSlashes(word) : word));
modules()
  .then((compiled) => runCommand(compiled, disk(), words))
  .catch((error) => {
    console.error(`sinew: error: ${error instanceof Error ? error.message : error}`);
    return 2; // Node's own exit code for this is 1, which would mean a failed review.
  })
  .then((status) => (process.exitCode = status));
