// Node spends most of a start on finding and reading hundreds of small modules. This joins a program's own, and those of
// the libraries that every start needs, into a few files.
import { build } from "vite";

/** Puts in one file all that these modules import statically. */
function joined(roots) {
  let reached;
  function reachedFrom(graph) {
    const ids = new Set(roots);
    for (const id of ids) for (const imported of graph.getModuleInfo(id)?.importedIds ?? []) ids.add(imported);
    return ids;
  }
  return {
    debugName: "start",
    name(id, graph) {
      reached ??= reachedFrom(graph);
      return reached.has(id) ? "start" : null;
    },
  };
}

/** `atStart` are the modules that nearly every run loads. */
export const bundle = (input, outDir, { plugins = [], atStart = [] } = {}) =>
  build({
    configFile: false,
    logLevel: "warn",
    plugins,
    ssr: {
      noExternal: [
        "zod",
        "kysely",
        "async-mutex",
        "tslib",
        "p-timeout",
        "p-limit",
        "yocto-queue",
        "big.js",
        "env-paths",
        "fastest-levenshtein",
        "lru-cache",
        // The MCP SDK loads it at every start. Its copies all find a registered SDK through one global.
        "@opentelemetry/api",
        /^@modelcontextprotocol\//,
      ],
    },
    build: {
      ssr: true,
      outDir,
      emptyOutDir: true,
      target: "node20",
      license: { fileName: "LICENSES.md" },
      rolldownOptions: {
        input,
        output: { chunkFileNames: "[name].js", comments: false, codeSplitting: { groups: [joined(atStart)] } },
      },
    },
  });
