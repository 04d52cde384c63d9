import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const BENCH = new URL("../bench/", import.meta.url);
const FROM_THE_BUILD = /import \{([^}]*)\} from "(\.\.\/dist\/[^"]*)"/g;

// They take too long to run here, and no type checker reads them.
test("the benchmarks import only what the build still exports", async () => {
  const imports = readdirSync(BENCH)
    .filter((file) => file.endsWith(".js"))
    .flatMap((file) => [...readFileSync(new URL(file, BENCH), "utf8").matchAll(FROM_THE_BUILD)]);
  expect(imports.length).toBeGreaterThan(10);
  for (const [, names, path] of imports) {
    const exported = Object.keys(await import(new URL(path, BENCH).href));
    expect(exported, path).toEqual(expect.arrayContaining(names.match(/\w+/g)));
  }
});
