// Node spends most of a start on finding and reading hundreds of small modules. This joins those of the command line,
// of the workers, and of the libraries that every start needs, into a few files in dist/bundle. The library API stays unbundled.
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const DIST = fileURLToPath(new URL("../dist/", import.meta.url));

/** Workers, pages and samples are found from where each module stood. */
const keepModuleAddresses = {
  name: "keep-module-addresses",
  transform(code, id) {
    const path = relative(DIST, id).replaceAll("\\", "/");
    if (!path.startsWith(".."))
      return code.replaceAll("import.meta.url", `new URL("../${path}", import.meta.url).href`);
  },
};

await build({
  configFile: false,
  logLevel: "warn",
  plugins: [keepModuleAddresses],
  ssr: {
    noExternal: [
      "zod",
      "kysely",
      "async-mutex",
      "tslib",
      "p-timeout",
      "p-limit",
      "yocto-queue",
      // The MCP SDK loads it at every start. Its copies all find a registered SDK through one global.
      "@opentelemetry/api",
      /^@modelcontextprotocol\//,
    ],
  },
  build: {
    ssr: true,
    outDir: `${DIST}bundle`,
    target: "node20",
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      input: { main: `${DIST}cli/main.js`, worker: `${DIST}worker.js` },
      output: { chunkFileNames: "[name].js" },
    },
  },
});
