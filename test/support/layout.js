import { fileURLToPath } from "node:url";
import { build } from "vite";

/** The modules of layout/ run in the page, so they go there as one script. */
async function bundle() {
  const entry = fileURLToPath(new URL("layout/faults.js", import.meta.url));
  const [{ output }] = await build({
    configFile: false,
    logLevel: "warn",
    build: { write: false, minify: false, lib: { entry, name: "checker", formats: ["iife"] } },
  });
  return output[0].code;
}

const script = await bundle();

/**
 * What is wrong with the page as it is drawn now, or with its topmost modal dialog. Each fault starts with its kind:
 * overlap, cramped, clipped, sideways or notice. With `afterAction`, alerts outside a dialog must be in view too.
 */
export function layoutFaults(page, { afterAction = false } = {}) {
  return page.evaluate(`(() => { ${script}; return checker.faults(${JSON.stringify({ afterAction })}); })()`);
}
