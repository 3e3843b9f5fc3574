// The entry of every HTML report: one file's page, the index of many, or the page of two revisions.
import { drawDiff } from 'report/diff.js';
import { drawIndex } from 'report/index.js';
import { drawPage } from 'report/page.js';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
if (data.files) drawIndex(data);
else if (data.pairs) await drawDiff(data);
else await drawPage(data);
document.body.dataset.ready = 'true';
