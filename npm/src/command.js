#!/usr/bin/env node
// The `sinew` command.
import { disk, withForwardSlashes } from './disk.js';
import { runCommand } from './instance.js';
import { modules } from './modules.js';

const words = process.argv.slice(2).map((word) => (process.platform === 'win32' ? withForwardSlashes(word) : word));
try {
  process.exitCode = await runCommand(await modules(), disk(), words);
} catch (error) {
  // Node's own exit code for this is 1, which would mean a failed review.
  console.error(`sinew: error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}
