// Times search over 100,000 generated passages. Usage: MILLWRIGHT_EMBEDDINGS=<model> npm run bench:search-scale
// Queries and edits go through the real model. The stored vectors are random, since an exact scan costs the same
// whatever they hold and embedding them all would take most of an hour.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { addProject } from "../dist/access/projects.js";
import { App } from "../dist/app.js";
import { embedWaiting } from "../dist/search/embedding.js";
import { openPassageFile } from "../dist/store/passage-file.js";
import {
  machine,
  median,
  operatorOf,
  percentile,
  rounded,
  scratchFolder,
  seededRandom,
  timed,
  writeFile,
} from "./support.js";

const PAGES = 5000;
const SECTIONS = 20;
const random = seededRandom();

// Word frequencies follow Zipf's law, less the first 50 ranks, which in real text are stop words.
const spelled = (rank) => [...String(rank)].map((digit) => "bcdfgklmpt"[digit] + "aiouo"[digit % 5]).join("");
const words = (count) => Array.from({ length: count }, () => spelled(Math.floor(50 * 1000 ** random()))).join(" ");
const page = () =>
  `# ${words(4)}\n\n${Array.from({ length: SECTIONS }, () => `## ${words(3)}\n\n${words(60)}.`).join("\n\n")}\n`;

const [home, root] = [process.env.MILLWRIGHT_HOME ?? scratchFolder(), scratchFolder()];
for (let n = 0; n < PAGES; n++) writeFile(join(root, `${n % 50}/${n}.md`), page());
const apps = { keyword: await App.open({ home, embeddings: "off" }), hybrid: await App.open({ home }) };
const project = await addProject(apps.keyword.store.access, apps.keyword.tenant.id, `scale-${Date.now()}`, root);
const index = await (await apps.hybrid.corpus(project)).index();
const fullIndex = await timed(() => index.refresh());

const { embedder } = await apps.hybrid.indexes();
const [{ length: dimensions }] = await embedder.embed(["probe"], "query");
const randomVectors = {
  model: embedder.model,
  batchSize: 64,
  embed: async (texts) => texts.map(() => new Float32Array(dimensions).map(() => random() - 0.5)),
};
const file = await openPassageFile(home, project.id);
await embedWaiting(file, randomVectors, new AbortController().signal);
await file.close();

const times = { keyword: [], hybrid: [] };
for (let n = -5; n < 200; n++) {
  const query = words(5);
  for (const mode of ["keyword", "hybrid"]) {
    const time = await timed(async () => {
      const reply = await operatorOf(apps[mode])("search_docs", { project: project.slug, query });
      if (reply.mode !== mode) throw new Error(reply.notice);
    });
    if (n >= 0) times[mode].push(time);
  }
}

const edits = [];
for (let n = 0; n < 5; n++) {
  writeFile(join(root, `${n}/${n}.md`), page());
  edits.push(await timed(() => index.refresh()));
  await index.embedAll();
}

const family = String(execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="]))
  .trim()
  .split("\n")
  .map((line) => line.trim().split(/\s+/).map(Number));
const kilobytes = family
  .filter(([pid, parent]) => pid === process.pid || parent === process.pid)
  .reduce((sum, [, , rss]) => sum + rss, 0);
const [keyword, hybrid] = [percentile(times.keyword, 0.95), percentile(times.hybrid, 0.95)];
console.log(`${(await index.status()).passages} passages. Model: ${embedder.model}. ${machine()}.`);
console.table({
  "hybrid query against keyword, p95 ms": {
    measured: rounded(hybrid),
    baseline: rounded(keyword),
    ratio: rounded(hybrid / keyword),
  },
  "one edit against a full keyword index, ms": {
    measured: rounded(median(edits)),
    baseline: rounded(fullIndex),
    ratio: rounded(median(edits) / fullIndex),
  },
  "memory of the server and the model, MB": { measured: Math.round(kilobytes / 1024) },
});
for (const app of Object.values(apps)) await app.close();
