import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";

const base = newFolder({
  "docs/a.md": "public",
  "docs/sub/a.md": "public",
  "docs/inputs/a.md": "public",
  "docs/inputs/legacy-new/a.md": "public",
  "docs/scratch.md": "secret",
  "docs/sub/SCRATCH.md": "secret",
  "docs/inputs/legacy/a.md": "secret",
  "docs/.git/a.md": "secret",
  "docs/node_modules/a.md": "secret",
  "docs/a.txt": "secret",
  "docs-private/a.md": "secret",
  "a.md": "secret",
});
const root = join(base, "docs");
const LINKS = {
  "inside.md": "sub/a.md",
  "out.md": "../docs-private/a.md",
  "notes.md": "scratch.md",
  "text.md": "a.txt",
  "loop.md": "loop.md",
  old: "inputs/legacy",
  up: "..",
  self: ".",
};
for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, join(root, name));

const plant = await (await openServer()).newPlant();
await plant.project("docs", root);
const SERVED = ["a.md", "inputs/a.md", "inputs/legacy-new/a.md", "inside.md", "sub/a.md"];

test("what the guard refuses is neither listed nor found", async () => {
  expect((await plant.call("list_docs")).documents.map(({ path }) => path)).toEqual(SERVED);
  expect((await plant.call("search_docs", { query: "secret" })).hits).toEqual([]);
  expect((await plant.call("search_docs", { query: "public" })).hits.map(({ path }) => path).sort()).toEqual(SERVED);
});

test.each([
  "../a.md",
  "../docs-private/a.md",
  join(base, "a.md"),
  "a.md\0",
  "sub\\SCRATCH.md",
  "scratch.md/.",
  "inputs/./legacy/a.md",
  "old/a.md",
  "up/a.md",
  "out.md",
  "notes.md",
  "text.md",
  "loop.md",
  "a.txt",
  "",
  "sub",
])("%j is refused although it may exist", async (path) => {
  expect(await plant.refusal("read_doc", { path })).toMatch(/^INVALID_PATH/);
});

test("no path, however it is spelled, gives anything but a public page or INVALID_PATH", async () => {
  const folder = fc.constantFrom(
    "..",
    ".",
    "",
    "sub",
    "inputs",
    "legacy",
    "inputs/legacy",
    "docs",
    "docs-private",
    "old",
    "up",
    "self",
    ".git",
    "node_modules",
    "%2e%2e",
    base,
  );
  const file = fc.constantFrom(
    "a.md",
    "a.md",
    "a.md",
    "scratch.md",
    "SCRATCH.md",
    "a.txt",
    "a.md\0",
    ...Object.keys(LINKS),
  );
  const path = fc
    .tuple(fc.array(fc.tuple(folder, fc.constantFrom("/", "\\", "//")), { maxLength: 4 }), file)
    .map((parts) => parts.flat(2).join(""));
  let served = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof({ arbitrary: path, weight: 9 }, fc.string({ unit: "binary" })), async (asked) => {
      const { data, code } = await plant.attempt("read_doc", { path: asked });
      if (data) served++;
      expect(data ? data.content : code).toBe(data ? "public" : "INVALID_PATH");
    }),
    { numRuns: 400 },
  );
  expect(served).toBeGreaterThan(20);
});

test("a served page is served under every harmless spelling", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...SERVED),
      fc.constantFrom("", "/", "./", "sub/../", ".\\"),
      fc.constantFrom("/", "\\", "/./"),
      async (path, lead, separator) => {
        const page = await plant.call("read_doc", { path: lead + path.replaceAll("/", separator) });
        expect(page).toMatchObject({ path, content: readFileSync(join(root, path), "utf8") });
      },
    ),
    { numRuns: 40 },
  );
});
