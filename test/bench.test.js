import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toolsLeftOut } from "../bench/plant/workloads.js";
import { openServer } from "./support/plant.js";

const BENCH = new URL("../bench/", import.meta.url);
const FROM_THE_BUILD = /import \{([^}]*)\} from "((?:\.\.\/)+dist\/[^"]*)"/g;

// They take too long to run here, and no type checker reads them.
test("the benchmarks import only what the build still exports", async () => {
  const files = readdirSync(BENCH, { recursive: true }).filter((file) => file.endsWith(".js"));
  const imports = files
    .map((file) => new URL(file, BENCH))
    .flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(FROM_THE_BUILD)].map(([, names, path]) => [
        names,
        new URL(path, file).href,
      ]),
    );
  expect(imports.length).toBeGreaterThan(10);
  for (const [names, address] of imports)
    expect(Object.keys(await import(address)), address).toEqual(expect.arrayContaining(names.match(/\w+/g)));
});

test("the large plant's benchmark has a call for every tool", async () => {
  const names = (await openServer()).app.gate.catalogue.list().map(({ name }) => name);
  expect(names.length).toBeGreaterThan(70);
  expect(toolsLeftOut([...names, "a_new_tool"])).toEqual(["a_new_tool"]);
});
