import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { bearer, overHttp, overStdio } from "../support/clients.js";
import { newFolder, newPlace } from "../support/places.js";
import { execute, run, serve } from "../support/program.js";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const HOST = `import { createMillwright, defineTool } from "millwright";
const greet = defineTool({ name: "greet", description: "Greets.", effect: "read", input: { type: "object" },
  execute: (_, { caller }) => ({ text: caller.name.toUpperCase() }) });
const app = await createMillwright({ tools: [greet] });
// @ts-expect-error The types are real ones.
await app.fetch("text");`;

// A copy, since packing rebuilds dist/ under the other tests.
let repository;
beforeAll(async () => {
  repository = newFolder();
  const { stdout } = await execute("git", ["ls-files", "-z"], { cwd: ROOT });
  for (const path of stdout.split("\0").filter(Boolean)) cpSync(join(ROOT, path), join(repository, path));
  const git = (...args) =>
    execute("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: repository });
  await git("init");
  await git("add", ".");
  await git("commit", "--message", "Copy");
});

const SOURCES = {
  "a git URL": () => `git+${pathToFileURL(repository)}`,
  async "npm pack"() {
    await execute("npm", ["ci", "--ignore-scripts"], { cwd: repository });
    const { stdout } = await execute("npm", ["pack", "--silent"], { cwd: repository });
    return join(repository, stdout.trim().split("\n").at(-1));
  },
};

const NO_SETTING = { env: { MILLWRIGHT_EMBEDDINGS: "" } };
const BELTS = { "a.md": "# Belts\nTension them monthly.", "b.md": "# Invoices\nPay them at the end of the month." };

const AFTER_INSTALL = {
  async "a git URL"(place, cwd) {
    rmSync(join(cwd, "node_modules", "onnxruntime-node"), { recursive: true });
    const advice = /onnxruntime-node is missing.*--include=optional/;
    const { call } = await overStdio(place, ["docs", newFolder(BELTS)], NO_SETTING);
    expect(await call("search_docs", { query: "tension" })).toMatchObject({
      mode: "keyword",
      notice: expect.stringMatching(advice),
    });
    expect((await run(place, ["doctor"], NO_SETTING)).stdout).toMatch(advice);
  },
  async "npm pack"(place) {
    const { call } = await overStdio(place, ["docs", newFolder(BELTS)], NO_SETTING);
    await expect
      .poll(() => call("search_docs", { query: "tendre les courroies", k: 1 }), { timeout: 300_000, interval: 1000 })
      .toMatchObject({ mode: "hybrid", hits: [{ title: "Belts" }] });
  },
};

test.each(Object.keys(SOURCES))(
  "installed from %s, demo and docs work, the model runs or is said to be missing, and a host compiles",
  async (source) => {
    const cwd = newFolder({ "package.json": '{"type": "module"}', "host.ts": HOST });
    const { stderr } = await execute("npm", ["install", await SOURCES[source](), "@types/node@20"], { cwd });
    expect(stderr).not.toMatch(/EBADENGINE|deprecated/);
    const place = { ...(await newPlace()), bin: join(cwd, "node_modules", ".bin", "millwright") };

    const demo = await serve(place, ["demo"]);
    const { call } = await overHttp(`${demo.url}/mcp`, bearer(demo));
    expect((await call("get_machine", { machineId: "P-101" })).reference).toBe("P-101");
    expect((await call("search_docs", { query: "couple de serrage" })).hits[0].path).toMatch(/reducteur/);

    const docs = await overStdio(place, ["docs", newFolder({ "a.md": "# Belts\nTension them monthly." })]);
    expect((await docs.call("search_docs", { query: "tension" })).hits[0].title).toBe("Belts");

    await AFTER_INSTALL[source](place, cwd);

    const options = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "host.ts"];
    await execute(join(ROOT, "node_modules", ".bin", "tsc"), options, { cwd });
  },
  600_000,
);
