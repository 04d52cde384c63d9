// Bundles the command line and the workers into dist/bundle. The library API stays unbundled.
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { normalizePath } from "vite";
import { inventoryTools } from "../dist/inventory/inventory.js";
import { bundle } from "./bundling.js";

const DIST = fileURLToPath(new URL("../dist/", import.meta.url));

const pathOf = (module) => normalizePath(DIST + module);

/** Workers, pages and samples are found from where each module stood. */
const keepModuleAddresses = {
  name: "keep-module-addresses",
  transform(code, id) {
    const path = relative(DIST, id).replaceAll("\\", "/");
    if (!path.startsWith(".."))
      return code.replaceAll("import.meta.url", `new URL("../${path}", import.meta.url).href`);
  },
};

const listedTools = inventoryTools({}).filter(({ unlisted }) => !unlisted);
const schemas = Object.fromEntries(listedTools.map((tool) => [tool.name, tool.schema()]));

/** Working out every tool's JSON Schema would be a tenth of a start. */
const withSchemasReady = {
  name: "with-schemas-ready",
  load: (id) =>
    id === pathOf("core/ready-schemas.js")
      ? `export const READY_SCHEMAS = JSON.parse(${JSON.stringify(JSON.stringify(schemas))});`
      : null,
};

await bundle({ main: pathOf("cli/main.js"), worker: pathOf("worker.js") }, pathOf("bundle"), {
  plugins: [withSchemasReady, keepModuleAddresses],
  atStart: [pathOf("app.js")],
});
