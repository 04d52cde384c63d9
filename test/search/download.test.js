import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEFAULT_MODEL, DEFAULT_MODEL_PIN } from "../../dist/search/embedders/default-model.js";
import { download } from "../../dist/search/embedders/download.js";
import { listening, proxyTo } from "../support/loopback.js";
import { newFolder, newPlace } from "../support/places.js";
import { run, runJson } from "../support/program.js";

const FILE = randomBytes(300_000);
const HASH = createHash("sha256").update(FILE).digest("hex");

/** `cuts` are the positions at which it hangs up, one for each request. */
async function hub({ cuts = [], takesRanges = true, etag = '"1"' } = {}) {
  const ranges = [];
  const { url } = await listening(({ headers }, response) => {
    ranges.push(headers.range);
    const resumes = takesRanges && headers.range && [undefined, etag].includes(headers["if-range"]);
    const from = resumes ? Number(/\d+/.exec(headers.range)) : 0;
    if (from >= FILE.length) return response.writeHead(416).end();
    response.writeHead(resumes ? 206 : 200, { etag, "content-length": FILE.length - from });
    const cut = cuts.shift();
    if (!cut) return response.end(FILE.subarray(from));
    // What a client has not read when the connection drops is lost to it.
    response.write(FILE.subarray(from, cut), () => setTimeout(() => response.destroy(), 100));
  });
  return { url, ranges };
}

async function fetched(url, folder, sha256) {
  const progress = [];
  await download({ url, path: join(folder, "w"), headers: {}, sha256, onProgress: (...step) => progress.push(step) });
  expect([readdirSync(folder), readFileSync(join(folder, "w")).equals(FILE)]).toEqual([["w"], true]);
  return progress;
}

describe.concurrent("a download", () => {
  test.each([HASH, undefined])("goes on after a cut, with hash %s, and tells its progress", async (sha256) => {
    const { url, ranges } = await hub({ cuts: [100_000] });
    expect((await fetched(url, newFolder(), sha256)).at(-1)).toEqual([300_000, 300_000]);
    expect(ranges).toEqual([undefined, expect.stringMatching(/^bytes=[1-9]\d+-$/)]);
  });

  test("goes on from what a killed process left", async () => {
    const { url, ranges } = await hub();
    await fetched(url, newFolder({ "w.part": FILE.subarray(0, 1234) }), HASH);
    expect(ranges).toEqual(["bytes=1234-"]);
  });

  test.each([
    ["the mirror takes no range", { takesRanges: false }, { "w.part": FILE.subarray(0, 99) }, HASH],
    ["the part is too long", {}, { "w.part": randomBytes(400_000) }, HASH],
    ["the file has changed", {}, { "w.part": randomBytes(99), "w.part.etag": '"0"' }, undefined],
  ])("starts again when %s", async (_, options, left, sha256) => {
    await fetched((await hub(options)).url, newFolder(left), sha256);
  });

  test("by two at once gives one whole file", async () => {
    const [{ url }, folder] = [await hub(), newFolder()];
    const file = { url, path: join(folder, "w"), headers: {}, sha256: HASH, onProgress() {} };
    await Promise.all([download(file), download(file)]);
    expect(readFileSync(file.path).equals(FILE)).toBe(true);
  });
});

describe.concurrent("the default model", () => {
  async function searchWith(env) {
    const place = await newPlace({ postgres: false });
    await runJson(place, ["project", "add", "manual", newFolder({ "a.md": "Belts squeal." })]);
    const settings = { env: { MILLWRIGHT_EMBEDDINGS: "", ...env } };
    const { stderr } = await run(place, ["project", "index", "manual"], settings);
    return { place, stderr, search: () => runJson(place, ["call", "search_docs", '{"query":"belts"}'], settings) };
  }

  test("is asked of a mirror at its revision, with the token, through the proxy; other bytes are not kept", async () => {
    const tokens = [];
    const mirror = await listening(
      (request, response) => tokens.push(request.headers.authorization) && response.end("{}"),
    );
    const proxy = await proxyTo(mirror.url);
    const { place, stderr } = await searchWith({
      HF_ENDPOINT: `${mirror.url}/hub/`,
      HF_TOKEN: "hf_1",
      HTTP_PROXY: proxy.url,
      NO_PROXY: "",
    });
    expect(proxy.asked).toEqual([
      `${mirror.url}/hub/${DEFAULT_MODEL}/resolve/${DEFAULT_MODEL_PIN.revision}/config.json`,
    ]);
    expect([tokens, readdirSync(join(place.home, "models", DEFAULT_MODEL))]).toEqual([["Bearer hf_1"], []]);
    expect(stderr).toContain("expected SHA-256");
  });

  test("goes through HTTPS_PROXY, and a search says what to do when that is closed", async () => {
    const proxy = await proxyTo();
    const { host } = new URL(proxy.url);
    const { stderr, search } = await searchWith({
      HF_ENDPOINT: `https://${host}`,
      HTTPS_PROXY: proxy.url,
      NO_PROXY: "",
    });
    expect([proxy.asked, stderr]).toEqual([[`CONNECT ${host}`], expect.stringContaining("403")]);
    const { mode, hits, notice } = await search();
    expect([mode, hits.length]).toEqual(["keyword", 1]);
    expect(notice).toMatch(/could not be downloaded.*HTTPS_PROXY|is downloading|is loading/);
    expect(notice).not.toContain(host);
  });

  test("goes round the proxy for a host in NO_PROXY", async () => {
    const mirror = await listening((_, response) => response.writeHead(401).end());
    const proxy = await proxyTo(mirror.url);
    const { stderr } = await searchWith({ HF_ENDPOINT: mirror.url, HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" });
    expect([proxy.asked, stderr]).toEqual([[], expect.stringContaining("HF_TOKEN")]);
  });
});
