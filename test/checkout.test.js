import { readFileSync } from "node:fs";
import semver from "semver";
import { expect, test } from "vitest";

const textOf = (name) => readFileSync(new URL(`../${name}`, import.meta.url), "utf8");
const { engines, scripts } = JSON.parse(textOf("package.json"));
const locked = Object.entries(JSON.parse(textOf("package-lock.json")).packages);

const namesOf = (isWrong) => locked.filter(([, entry]) => isWrong(entry)).map(([name]) => name);

test.each([semver.minVersion(engines.node).version, "24.0.0"])("every locked package runs on Node %s", (node) => {
  expect(namesOf((entry) => !semver.satisfies(node, entry.engines?.node ?? "*"))).toEqual([]);
});

test("the lock file names no registry, and no deprecated package", () => {
  expect(namesOf(({ resolved, deprecated }) => resolved || deprecated)).toEqual([]);
});

test("the npm scripts use nothing that cmd.exe lacks", () => {
  const isPortable = (command) => /^(node|npm|tsc|vite|vitest|biome)( [\w ./:-]+)?$/.test(command);
  const commands = Object.values(scripts).flatMap((script) => script.split(" && "));
  expect(commands.filter((command) => !isPortable(command))).toEqual([]);
});
