import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newFolder, writeFiles } from "../support/places.js";
import { openServer } from "../support/plant.js";

const server = await openServer();

async function manual(files) {
  const plant = await server.newPlant();
  const folder = newFolder(files);
  const project = await plant.project("manual", folder);
  const search = async (query, k) => (await plant.call("search_docs", { query, k })).hits;
  const paths = async (query) => (await search(query)).map(({ path }) => path);
  return { ...plant, folder, search, paths, build: async () => (await server.app.corpus(project)).build() };
}

describe("list_docs", () => {
  test("sorts, filters by prefix, and goes on after a path", async () => {
    const { call } = await manual({ "b.md": "", "a_b/1.md": "", "a-b/1.md": "", "a_b/2.md": "", "c.txt": "" });
    const list = async (args) => {
      const { documents, truncated } = await call("list_docs", args);
      return [documents.map(({ path }) => path).join(" "), truncated];
    };
    expect(await list({ limit: 4 })).toEqual(["a-b/1.md a_b/1.md a_b/2.md b.md", false]);
    expect(await list({ limit: 2 })).toEqual(["a-b/1.md a_b/1.md", true]);
    expect(await list({ limit: 2, after: "a_b/1.md" })).toEqual(["a_b/2.md b.md", false]);
    expect(await list({ prefix: "a_b" })).toEqual(["a_b/1.md a_b/2.md", false]);
  });

  test("gives the last commit in a repository, whoever owns it, and nulls outside one", async () => {
    const { call, folder, build } = await manual({ "a.md": "text" });
    expect((await call("list_docs")).corpus).toEqual({
      ref: null,
      ref_date: null,
      ref_message: null,
      last_indexed_at: null,
    });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: folder,
        stdio: "pipe",
      });
    git("init");
    git("commit", "--allow-empty", "--no-gpg-sign", "-m", "Révise la vidange\n\nDetails.");
    await build();
    expect((await call("list_docs")).corpus).toEqual({
      ref: String(git("rev-parse", "HEAD")).trim(),
      ref_date: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
      ref_message: "Révise la vidange",
      last_indexed_at: expect.stringMatching(/Z$/),
    });

    // Git's own switch, since only root can give a folder away.
    vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    onTestFinished(() => vi.unstubAllEnvs());
    writeFiles(folder, { "pages/b.md": "text" });
    const inside = await server.newPlant();
    await inside.project("pages", join(folder, "pages"));
    expect(() => git("log")).toThrow("dubious ownership");
    expect((await inside.call("list_docs")).corpus.ref_message).toBe("Révise la vidange");
  });
});

test.each([
  ["the H1 that opens the page", "---\ntitle: Front\n---\n\n# *Opening*\n\nneedle", "Opening"],
  ["the front matter before a later H1", "---\ntitle: 'Front'\n---\nneedle\n\n# Later", "Front"],
  ["front matter with a slip", "---\ntitle: Pump: seals\n---\nneedle", "Pump: seals"],
  ["the first H1", "needle\n\n# Later", "Later"],
  ["the file name, when # is in a fence", "```sh\n# note\n```\nneedle", "page.md"],
  ["a byte-order mark and CRLF", "\ufeff# Title\r\n\r\nneedle\r\n", "Title"],
  ["a setext title", "Title\n=====\n\nneedle", "Title"],
  ["a leading block that is no YAML", "---\n[needle {\n---\n\n# Title\n", "Title"],
])("the title and the text are found: %s", async (_, text, title) => {
  const { call, paths } = await manual({ "page.md": text });
  expect((await call("list_docs")).documents).toEqual([{ path: "page.md", title }]);
  expect(await paths("needle")).toEqual(["page.md"]);
  expect((await call("read_doc", { path: "page.md" })).title).toBe(title);
});

describe("read_doc", async () => {
  const text = "# Pump\n\nIntro 🔧.\n\n## Seals\n\nOne.\n\n### Torque\n\nTwo.\n\n## Motor\n\n### Torque\n\nThree.\n";
  const decomposed = "été/état.md".normalize("NFD");
  const { call, refusal } = await manual({
    "pump.md": text,
    [decomposed]: "ok",
    "old.md": Buffer.from("caf\xe9", "latin1"),
  });
  const read = (args) => call("read_doc", { path: "pump.md", ...args });

  test("a section comes with those under it, and the metadata is the whole file's", async () => {
    expect(await read({ section: "seals" })).toMatchObject({
      content: "## Seals\n\nOne.\n\n### Torque\n\nTwo.\n\n",
      metadata: { size_bytes: Buffer.byteLength(text), content_hash: createHash("sha256").update(text).digest("hex") },
    });
    expect((await read({ section: "Motor > Torque" })).content).toBe("### Torque\n\nThree.\n");
    expect(await refusal("read_doc", { path: "pump.md", section: "Valves" })).toMatch(/^VALIDATION.*"Seals > Torque"/);
  });

  test("ranges add up to the file, and never cut a character", async () => {
    const parts = [];
    for (let offset = 0; offset !== null; ) {
      const { content, nextOffset } = await read({ offset, length: 5 });
      parts.push(content);
      offset = nextOffset;
    }
    expect(parts.join("")).toBe(text);
    expect(parts.filter((part) => !part.isWellFormed())).toEqual([]);
  });

  test("a decomposed name is read composed, a typo gets a suggestion, and another encoding a warning", async () => {
    expect((await read({ path: "été/état.md" })).content).toBe("ok");
    expect(await refusal("read_doc", { path: "pumps.md" })).toMatch(/^INVALID_PATH.*Did you mean pump\.md/);
    expect((await read({ path: "old.md" })).warning).toContain("UTF-8");
  });
});

describe("search_docs", async () => {
  const rows = Array.from({ length: 80 }, (_, n) => `| Bolt B${n} | ${n + 10} N·m |`).join("\n");
  const script = Array.from({ length: 150 }, (_, n) => `   # note\n   run step${n}`).join("\n");
  const { search, paths, call } = await manual({
    "codes.md": "# Tags\n\nThe pump P-101 takes 24V/5A, as drawing 38.101 shows.",
    "huile.md": "# Entretien\n\nEn théorie, l'huile est au cœur de la machine. Les tuyaux sont vérifiés chaque année.",
    "table.md": `# Torques\n\n| Fastener | Setting |\n|---|---|\n${rows}`,
    "script.md": `# Set-up\n\n1. Type this:\n\n   \`\`\`sh\n${script}\n   \`\`\`\n`,
    "long.md": `# Belts\n\n${Array.from({ length: 8 }, (_, n) => `## Belt ${n}\n\nTighten the belt.`).join("\n\n")}`,
    "other.md": "# Fans\n\nThe fan has a belt to tighten, and a guard.",
    "specs.md": "---\ntitle: Pulley\nmaterial: aluminium\n---\n",
  });

  test.each([
    ...["P-101", "P101", "p 101", "24V/5A", "24 V", "38.101"].map((query) => [query, "codes.md"]),
    ...["l’huile", "huile", "coeur", "theorie", "vérifier un tuyau", "ANNEES"].map((query) => [query, "huile.md"]),
    ["what is made of aluminium?", "specs.md"],
  ])("%s finds %s", async (query, path) => {
    expect((await paths(query))[0]).toBe(path);
  });

  test("an excerpt shows the match, with its table's header or its fence", async () => {
    expect((await search("B71"))[0].excerpt).toMatch(/^\| Fastener \| Setting \|\n\|---\|---\|\n[\s\S]*B71 \| 81 N·m/);
    const [hit] = await search("step120");
    expect(hit.section).toBe("Set-up");
    expect(hit.excerpt).toMatch(/^```sh\n[\s\S]*step120[\s\S]*```$/);
  });

  test("hits are sorted, not all from one page, and name a section that read_doc takes", async () => {
    const hits = await search("tighten the belt", 5);
    expect(hits.map(({ score }) => score)).toEqual(hits.map(({ score }) => score).sort((a, b) => b - a));
    expect(hits.map(({ path }) => path)).toContain("other.md");
    for (const { path, section, excerpt } of hits)
      expect((await call("read_doc", { path, section })).content).toContain(excerpt);
  });

  test("any text is a valid query", async () => {
    const syntax = fc
      .array(fc.constantFrom('"', "*", "AND", "NEAR(", "-", "^", ":", "'", "\0", "belt", " ", "\ud800"))
      .map((parts) => parts.join(""));
    await fc.assert(
      fc.asyncProperty(fc.oneof(syntax, fc.string({ unit: "binary" })), async (query) => {
        expect(await call("search_docs", { query })).toMatchObject({ status: "ok", mode: "keyword" });
      }),
      { examples: [[""], ["belt ".repeat(100_000)]] },
    );
  });
});

test("one English page among French ones does not win on its odd stems", async () => {
  const french = Object.fromEntries(
    Array.from({ length: 8 }, (_, n) => [`${n}.md`, `Les fichiers sont dans le dossier ${n}.`]),
  );
  const { paths } = await manual({
    ...french,
    "answer.md": "Il faut exclure les fichiers.",
    "other.md": "Il faut exclure la pluie.",
    "stub.md": "# Fichiers\n\nThis is where they will be.",
  });
  expect((await paths("exclure des fichiers"))[0]).toBe("answer.md");
});

describe("a folder that changes", () => {
  test("old text is never served, and new text shows by itself", async () => {
    const { folder, paths } = await manual({ "gone.md": "alpha", "grown.md": "alpha", "edited.md": "alpha" });
    expect(await paths("alpha")).toHaveLength(3);
    rmSync(join(folder, "gone.md"));
    truncateSync(join(folder, "grown.md"), 11_000_000);
    writeFiles(folder, { "edited.md": "beta, longer" });
    expect(await paths("alpha")).toEqual([]);
    writeFiles(folder, { "new.md": "gamma" });
    await expect.poll(() => paths("gamma beta"), { timeout: 10_000, interval: 200 }).toHaveLength(2);
  });

  test("only changed content is indexed again", async () => {
    const { folder, build } = await manual({ "a.md": "one", "b.md": "two", "c.md": "three" });
    expect(await build()).toMatchObject({ pages: 3, indexed: 3 });
    writeFiles(folder, { "a.md": "one", "b.md": "changed" });
    rmSync(join(folder, "c.md"));
    expect(await build()).toMatchObject({ pages: 2, indexed: 1, removed: 1 });
  });

  test("a huge file and a named pipe are skipped with a reason", async () => {
    const { folder, build, refusal, call } = await manual({ "huge.md": "", "fine.md": "text" });
    truncateSync(join(folder, "huge.md"), 300_000_000);
    execFileSync("mkfifo", [join(folder, "pipe.md")]);
    expect((await build()).skipped).toEqual([
      { path: "huge.md", reason: expect.stringContaining("10 MB") },
      { path: "pipe.md", reason: expect.stringContaining("regular file") },
    ]);
    expect(await refusal("read_doc", { path: "huge.md" })).toContain("10 MB");
    expect(await refusal("read_doc", { path: "pipe.md" })).toContain("regular file");
    expect((await call("list_docs")).documents).toHaveLength(1);
  });

  test("a folder that has gone is reported, not taken for empty", async () => {
    const { folder, refusal } = await manual({ "a.md": "one" });
    renameSync(folder, join(newFolder(), "moved"));
    expect(await refusal("search_docs", { query: "one" })).toMatch(/^UNAVAILABLE.*folder/);
  });
});
