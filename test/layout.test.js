import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { newFolder } from "./support/places.js";
import { execute } from "./support/program.js";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

test("the linter refuses an import that goes against the layout, inside the inventory too", async () => {
  const forbidden = {
    "kernel/a.ts": "../subjects/stock/ledger.js",
    "kernel/b.ts": "../inventory.js",
    "kernel/undo/c.ts": "../../subjects/stock/ledger.js",
    "kernel/undo/d.ts": "../../search/find.js",
    "search/e.ts": "../subjects/model-structure.js",
    "subjects/fields/f.ts": "../records/views.js",
    "subjects/records/g.ts": "../../import/tools.js",
    "subjects/unlisted/h.ts": "../../kernel/table.js",
    "import/parse/i.ts": "../../kernel/reader.js",
    "export/j.ts": "../../gate/gate.js",
  };
  const allowed = { "subjects/records/k.ts": "../fields/values.js", "kernel/undo/l.ts": "../table.js" };
  const files = Object.entries({ ...forbidden, ...allowed }).map(([path, target]) => [
    `src/inventory/${path}`,
    `export { thing } from "${target}";\n`,
  ]);
  const cwd = newFolder(Object.fromEntries(files));
  cpSync(inProject("biome.json"), `${cwd}/biome.json`);
  const biome = [
    inProject("node_modules/@biomejs/biome/bin/biome"),
    "lint",
    "--vcs-enabled=false",
    "--reporter=github",
    "src",
  ];
  const report = await execute(process.execPath, biome, { cwd }).catch(({ message }) => message);
  const refused = Array.from(
    report.matchAll(/noRestrictedImports,file=\S*?src\/inventory\/(\S+?\.ts)/g),
    ([, path]) => path,
  );
  expect(refused.sort()).toEqual(Object.keys(forbidden).sort());
});
