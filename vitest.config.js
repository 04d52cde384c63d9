import { defineConfig } from "vitest/config";

/** They start many processes or play long properties. `npm run test:long` has them, so that `npm test` stays quick. */
const LONG = [
  "test/core/drafts.test.js",
  "test/inventory/export/export.test.js",
  "test/inventory/import/{exports-again,exports-edited,folder-paths,ways-in}.test.js",
  "test/inventory/kernel/undo.test.js",
  "test/operations/backup.test.js",
  "test/regular-expressions.test.js",
  "test/search/download.test.js",
  "test/workers/workers.test.js",
];

/** Its four browsers take every core, and would starve the low-priority workers of any test beside it. */
const LOOK = ["test/slow/console-look.test.js"];

function filesOf(mode) {
  if (mode === "look") return { include: LOOK };
  if (mode === "test")
    return { include: ["test/**/*.test.js"], exclude: ["test/{conformance,faults,slow}/**", ...LONG] };
  // Any other mode is a folder of tests that need more than Node: a model, a browser, other programs.
  return { include: mode === "long" ? LONG : [`test/${mode}/*.test.js`], exclude: LOOK };
}

export default defineConfig(({ mode }) => ({
  test: {
    ...filesOf(mode),
    setupFiles: ["test/support/setup.js"],
    testTimeout: mode === "slow" ? 180_000 : 60_000,
    hookTimeout: mode === "slow" ? 180_000 : 60_000,
    expect: { poll: { timeout: mode === "slow" ? 60_000 : 15_000 } },
    maxWorkers: "100%",
    // Loading the program anew for each file would take a fifth of the run.
    isolate: mode !== "test" && mode !== "long",
    // Tests run the built program, as Node itself loads it.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
