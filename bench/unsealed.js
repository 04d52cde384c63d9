// Loaded with --import before dist/cli/main.js, it takes the sealing out of that server. The product has no such switch.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const REPLACEMENTS = {
  "/dist/gate/audit.js": `
    import { insertAll } from "../store/bulk.js";
    import { inGroups } from "../store/group-commit.js";
    export * from "./audit.js?original";
    export const auditWriter = (calls) =>
      inGroups(async (entries) => {
        await calls.write((db) => insertAll(db, "audit", entries));
        return [];
      });`,
  "/dist/inventory/kernel/history/seal.js": "export const sealChange = async () => {};",
};

export function load(url, context, nextLoad) {
  const [, source] = Object.entries(REPLACEMENTS).find(([path]) => url.endsWith(path)) ?? [];
  return source ? { format: "module", source, shortCircuit: true } : nextLoad(url, context);
}

// Node loads this file again, in a thread, for its hook.
if (isMainThread) register(import.meta.url);
