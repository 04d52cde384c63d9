import { rmSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { listening, proxyTo } from "../support/loopback.js";
import { newFolder, writeFiles } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { runJson, start } from "../support/program.js";

// A stand-in endpoint tests all that surrounds a model. The models themselves are in test/slow.
const CONCEPTS = [/hot|overheat|temperature/g, /noise|squeal/g, /leak|drip/g, /./];

async function endpoint(intercept = () => undefined, reshape = (data) => data) {
  const texts = [];
  const { url } = await listening(async (request, response) => {
    const { input, model } = await json(request);
    const refusal = await intercept({ input, model, request });
    if (refusal)
      return response.writeHead(refusal.status, refusal.headers).end(JSON.stringify({ error: refusal.error }));
    texts.push(...input);
    const data = input.map((text, index) => ({
      index,
      embedding: CONCEPTS.map((concept) => text.match(concept)?.length ?? 0),
    }));
    response.end(JSON.stringify({ data: reshape(data.reverse()) }));
  });
  return { texts, url: `${url}/v1` };
}

const PAGES = {
  "cooling.md": "# Cooling\n\n## Trip\n\nIt stops on high temperature.\n\n## Fan\n\nClean it.",
  "belts.md": "Belts squeal.",
  "seal.md": "A drip, part GM-28.",
};

async function manual(embeddings, pages = PAGES) {
  const server = await openServer({ embeddings });
  const folder = newFolder(pages);
  const project = await server.project("manual", folder);
  const indexIn = async ({ app }) => (await app.corpus(project)).index();
  const client = await server.connect();
  const embedAll = async (where = server) => {
    const index = await indexIn(where);
    await index.refresh();
    await index.embedAll();
  };
  return { ...server, ...client, folder, embedAll, search: (query) => client.call("search_docs", { query }) };
}

const manyPages = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.md`, `Page ${n}`]));

test("keywords answer, and say so, until the passages are embedded; then meaning finds what shares no word", async () => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const { search } = await manual((await endpoint(() => held)).url);
  expect(await search("belts")).toMatchObject({
    mode: "keyword",
    hits: [{ path: "belts.md" }],
    notice: expect.stringContaining("0 of 4 passages"),
  });
  release();
  await expect.poll(async () => (await search("belts")).mode, { timeout: 10_000 }).toBe("hybrid");
  expect((await search("overheat")).hits[0]).toMatchObject({ path: "cooling.md", section: "Trip" });
  expect((await search("GM-28")).hits[0].path).toBe("seal.md");
});

test("a code comes before meaning, and meaning before a stray word in the question's language", async () => {
  const { embedAll, search } = await manual((await endpoint()).url, {
    "code.md": "K-4410: replace the board.",
    "other.md": "K-4401 is a noise, and a noise is the fault that is shown.",
    "english.md": "It is the seal that has a leak, and the oil will drip.",
    "french.md": "Une goutte de colle suffit pour le capot, sauf en cas de noise.",
  });
  await embedAll();
  expect((await search("which noise is the fault K4410?")).hits[0].path).toBe("code.md");
  expect((await search("une goutte tombe de la pompe, est-ce un dripdrip ?")).hits[0].path).toBe("english.md");
});

test("an edit embeds only the passage that changed, and a deleted page is not found by meaning", async () => {
  const { url, texts } = await endpoint();
  const { folder, embedAll, search } = await manual(url);
  await embedAll();
  expect((await search("leak")).hits[0].path).toBe("seal.md");
  texts.length = 0;
  writeFiles(folder, { "cooling.md": PAGES["cooling.md"].replace("Clean it", "It makes a noise") });
  rmSync(join(folder, "seal.md"));
  await embedAll();
  expect(texts).toEqual(["Cooling > Fan\nIt makes a noise."]);
  expect((await search("leak")).hits.map(({ path }) => path)).not.toContain("seal.md");
  expect((await search("squeal")).hits.slice(0, 2).map(({ section }) => section)).toEqual(["belts.md", "Fan"]);
});

test("two servers share the work of one index, and repeat none of it", async () => {
  const { url, texts } = await endpoint();
  const first = await manual(url, manyPages(200));
  await Promise.all([first.embedAll(), first.embedAll(await openServer({ place: first.place, embeddings: url }))]);
  expect([texts.length, new Set(texts).size]).toEqual([200, 200]);
});

test("indexing that is killed goes on from where it was", async () => {
  let requests = 0;
  const { url, texts } = await endpoint(async () => {
    if (++requests !== 5) return undefined;
    await indexer.stop("SIGKILL");
    return { status: 500 };
  });
  const { place, embedAll, search } = await manual(url, manyPages(200));
  const indexer = start(place, ["project", "index", "manual"], { MILLWRIGHT_EMBEDDINGS: url });
  await indexer.exited;
  expect(texts).toHaveLength(128);
  await embedAll();
  expect([texts.length, new Set(texts).size, (await search("page")).mode]).toEqual([200, 200, "hybrid"]);
});

test.each([
  ["OpenAI", { status: 400, error: { message: "maximum context length" } }],
  ["llama.cpp", { status: 500, error: { message: "input is too large to process. increase the physical batch size" } }],
])("a rate limit is waited out, and a text that %s finds too long is shortened", async (_, tooLong) => {
  const paths = [];
  const { url, texts } = await endpoint(({ input, request }) => {
    if (paths.push(request.url) === 1)
      return { status: 429, headers: { "retry-after": "0" }, error: { code: "rate_limit_exceeded" } };
    return input.some((text) => text.length > 500) ? tooLong : undefined;
  });
  await (await manual(url, { ...PAGES, "long.md": "word ".repeat(200) })).embedAll();
  expect([texts.length, [...new Set(paths)]]).toEqual([5, ["/v1/embeddings"]]);
});

test("an index of 0 may be left out, as Gemini does", async () => {
  const { url } = await endpoint(undefined, (data) => data.map((row) => ({ ...row, index: row.index || undefined })));
  const { embedAll, search } = await manual(url);
  await embedAll();
  const best = async (query) => (await search(query)).hits[0].path;
  expect([await best("noise"), await best("leak"), await best("hot")]).toEqual(["belts.md", "seal.md", "cooling.md"]);
});

test("when an endpoint comes to serve another model, the index is rebuilt", async () => {
  let padding = [];
  const padded = (data) => data.map((row) => ({ ...row, embedding: [...padding, ...row.embedding] }));
  const { embedAll, search } = await manual((await endpoint(undefined, padded)).url);
  await embedAll();
  expect((await search("leak")).hits[0].path).toBe("seal.md");
  padding = [0, 0];
  expect(await search("leak")).toMatchObject({ mode: "keyword", notice: expect.stringContaining("model has changed") });
  await embedAll();
  expect((await search("leak")).hits[0].path).toBe("seal.md");
});

test("an endpoint is reached through the proxy", async () => {
  const { url } = await endpoint();
  const [{ place }, proxy] = [await manual("off"), await proxyTo(url)];
  const env = { MILLWRIGHT_EMBEDDINGS: url, HTTP_PROXY: proxy.url, NO_PROXY: "" };
  expect((await runJson(place, ["project", "index", "manual"], { env })).mode).toBe("hybrid");
  expect(proxy.asked).toEqual([`${url}/embeddings`]);
});

test.each([
  [{ status: 401, error: { message: "Incorrect API key provided: sk-secret" } }, /check MILLWRIGHT_EMBEDDINGS_KEY\.$/],
  [{ status: 429, error: { code: "insufficient_quota" } }, /429.*insufficient_quota/],
  [{ status: 200, error: "not a list" }, /one embedding for each input/],
])("an endpoint that answers %j leaves keywords working, and is not asked again at once", async (refusal, reason) => {
  let requests = 0;
  const { embedAll, search, logs } = await manual((await endpoint(() => ++requests && refusal)).url);
  await expect(embedAll()).rejects.toThrow(reason);
  expect(await search("belts")).toMatchObject({
    mode: "keyword",
    hits: [{ path: "belts.md" }],
    notice: expect.stringContaining("not available"),
  });
  expect([requests, logs.length]).toEqual([1, 1]);
});

test("a folder that holds no model leaves keywords working, and the log says what is expected", async () => {
  const { embedAll, search } = await manual(newFolder());
  await expect(embedAll()).rejects.toThrow(/onnx\/model\.onnx/);
  expect((await search("belts")).mode).toBe("keyword");
});
