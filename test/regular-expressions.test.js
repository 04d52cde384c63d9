import { readdirSync, readFileSync } from "node:fs";
import { check } from "recheck";
import { parseAst } from "vite";
import { expect, test } from "vitest";

// One pattern that backtracks lets one text hold the whole server. Each must be linear, or be listed here.

/** Patterns that are worse than linear, and what keeps their input short. */
const BOUNDED = new Map([
  [/(?<=...)e+$/.source, "a word to stem has 48 characters at most"],
  [/[([].*[)\]]/.source, "a usual header has 80 characters at most"],
  [/^(.+?)=(field:.*|[^=]*)$/.source, "an entry of `map` is one line of 1,000 characters at most"],
  [/^[-+]?[\d\s.,]+([^\d-][^-]*)?$/.source, "a filter's value has 2,000 characters at most"],
]);

/** With a seed and no timeouts, the checker counts steps, and its verdict does not depend on the machine. */
const BY_STEPS = {
  randomSeed: 1,
  timeout: null,
  seedingTimeout: null,
  incubationTimeout: null,
  attackTimeout: null,
  recallTimeout: -1,
};

function* nodesOf(node) {
  if (typeof node !== "object" || node === null) return;
  yield node;
  for (const child of Object.values(node)) yield* nodesOf(child);
}

const SOURCE = new URL("../src/", import.meta.url);
const literals = [];
const builders = [];
for (const file of readdirSync(SOURCE, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
  for (const node of nodesOf(parseAst(readFileSync(new URL(file, SOURCE), "utf8"), { lang: "ts" }))) {
    if (node.regex) literals.push({ file, ...node.regex });
    if (node.callee?.name === "RegExp") builders.push(file);
  }
}

test("every pattern takes linear time, unless its input is bounded", async () => {
  // With no open-ended repetition, a pattern does a bounded amount of work at each position.
  const repeating = literals.filter(({ pattern }) => /[*+]|,\}/.test(pattern) && !BOUNDED.has(pattern));
  const slow = [];
  for (const { file, pattern, flags } of repeating) {
    const { status, attack } = await check(pattern, flags, BY_STEPS);
    if (status !== "safe") slow.push(`${file}: /${pattern}/${flags} is ${status}: ${attack?.pattern}`);
  }
  expect(slow).toEqual([]);
});

test("the patterns that are excused are all still in use", () => {
  expect(literals.map(({ pattern }) => pattern)).toEqual(expect.arrayContaining([...BOUNDED.keys()]));
});

test("no pattern is built at run time, where it could not be checked", () => {
  expect(builders).toEqual([]);
});
