// The entry of every HTML report: one file's page, or the index of many.
import { drawIndex } from 'report/index.js';
import { drawPage } from 'report/page.js';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
if (data.files) drawIndex(data);
else await drawPage(data);
document.body.dataset.ready = 'true';
