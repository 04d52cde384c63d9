import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // A mode is a folder of tests that need more than Node: a model, a browser, other programs.
    include: [mode === "test" ? "test/**/*.test.js" : `test/${mode}/*.test.js`],
    exclude: mode === "test" ? ["test/{conformance,faults,slow}/**"] : [],
    setupFiles: ["test/support/setup.js"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000 } },
    maxWorkers: "100%",
    // Loading the program anew for each file would take a fifth of the run.
    isolate: mode !== "test",
    // Tests run the built program, as Node itself loads it.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
