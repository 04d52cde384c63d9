// Scores search_docs on labelled sets, beside plain FTS5. Usage: npm run bench:search -- DIR [SET...]
// With MILLWRIGHT_HOME, the model and the vectors are kept for the next run.
// Each folder of DIR has corpus.jsonl.gz, of {path, text}, and queries.jsonl, of {query, relevant: {path: gain}}.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import { addProject, listProjects } from "../dist/access/projects.js";
import { App } from "../dist/app.js";
import { machine, operatorOf, rounded, scratchFolder, timed, writeFile } from "./support.js";

const [folder, ...chosen] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: npm run bench:search -- DIR [SET...]");
  process.exit(2);
}

const jsonLines = (bytes) =>
  String(bytes)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const discounted = (gains) => gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

/** nDCG@10 and recall@5, over distinct pages. */
async function score(queries, search) {
  let [ndcg, recall] = [0, 0];
  for (const { query, relevant } of queries) {
    const pages = [...new Set(await search(query))];
    ndcg +=
      discounted(pages.map((path) => relevant[path] ?? 0)) / discounted(Object.values(relevant).sort((a, b) => b - a));
    recall += pages.slice(0, 5).filter((path) => relevant[path]).length / Object.keys(relevant).length;
  }
  return { ndcg: ndcg / queries.length, recall: recall / queries.length };
}

const shown = ({ ndcg, recall }) => `${ndcg.toFixed(3)} / ${recall.toFixed(3)}`;

function plainSearch(pages) {
  const db = new DatabaseSync(":memory:");
  db.exec("create virtual table pages using fts5 (path unindexed, text)");
  const insert = db.prepare("insert into pages values (?, ?)");
  for (const { path, text } of pages) insert.run(path, text);
  const select = db.prepare("select path from pages where pages match ? order by rank limit 10");
  return (query) =>
    select
      .all((query.match(/[\p{L}\p{N}]+/gu) ?? [""]).map((word) => `"${word}"`).join(" OR "))
      .map(({ path }) => path);
}

const home = process.env.MILLWRIGHT_HOME ?? scratchFolder();
const apps = { keyword: await App.open({ home, embeddings: "off" }), hybrid: await App.open({ home }) };
const { embedder } = await apps.hybrid.indexes();
await embedder.embed(["The download and the load are not timed."], "query");
const gains = [];
const results = {};

for (const set of chosen.length > 0
  ? chosen
  : readdirSync(folder).filter((name) => existsSync(join(folder, name, "queries.jsonl")))) {
  const pages = jsonLines(gunzipSync(readFileSync(join(folder, set, "corpus.jsonl.gz"))));
  const queries = jsonLines(readFileSync(join(folder, set, "queries.jsonl")));
  const root = join(home, "sets", set);
  for (const { path, text } of pages) writeFile(join(root, path), text);
  const { store, tenant } = apps.keyword;
  const project =
    (await listProjects(store.access, tenant.id)).find(({ slug }) => slug === set) ??
    (await addProject(store.access, tenant.id, set, root));
  const { passages } = await (await apps.keyword.corpus(project)).build();

  const searchIn = (mode) => async (query) => {
    const reply = await operatorOf(apps[mode])("search_docs", { project: project.slug, query, k: 20 });
    if (reply.mode !== mode) throw new Error(`Expected ${mode} mode. ${reply.notice}`);
    return reply.hits.map(({ path }) => path);
  };
  const index = await (await apps.hybrid.corpus(project)).index();
  let waiting;
  const embeddingMs = await timed(() =>
    index.embedAll(({ done, total }) => {
      waiting ??= total - done;
    }),
  );
  const keyword = await score(queries, searchIn("keyword"));
  const hybrid = await score(queries, searchIn("hybrid"));
  gains.push(hybrid.ndcg - keyword.ndcg);
  const row = {
    pages: pages.length,
    passages,
    queries: queries.length,
    "plain FTS5": shown(await score(queries, plainSearch(pages))),
    keyword: shown(keyword),
    hybrid: shown(hybrid),
    gain: Number(gains.at(-1).toFixed(3)),
    "embedded a second": waiting ? rounded((1000 * waiting) / embeddingMs) : "kept",
  };
  console.error(set, row);
  results[set] = row;
}

console.log(`nDCG@10 / recall@5. Model: ${embedder.model}. ${machine()}.`);
console.table(results);
console.log(`Mean gain: ${(gains.reduce((sum, gain) => sum + gain) / gains.length).toFixed(3)}.`);
for (const app of Object.values(apps)) await app.close();
