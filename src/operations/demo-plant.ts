import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { addProfile, newPassword } from "../access/profiles.js";
import { createToken } from "../access/tokens.js";
import type { App } from "../app.js";
import { localOperator } from "../core/caller.js";
import { at } from "../core/errors.js";

const PLANT = new URL("../../demo/plant.json", import.meta.url);
const MANUAL = new URL("../../demo/notice-op400.pdf", import.meta.url);

export interface DemoCredentials {
  token: string;
  /** Of an agent whose risky writes wait for a person. A demo made by an earlier version has none. */
  heldToken?: string;
  profile: string;
  password: string;
}

const PROPOSED = {
  reason: "New price list from Distrimeca, which now sells only the sealed 6205",
  steps: [
    { tool: "merge_records", arguments: { keepId: "6205-2RS", mergeIds: ["6205-ZZ"] } },
    { tool: "update_piece", arguments: { pieceId: "6205-2RS", prix: "8.90" } },
    { tool: "update_piece", arguments: { pieceId: "GM-28", prix: "101.00" } },
  ],
};

/** Gives the token of an agent that has a proposal waiting. */
async function addHeldAgent({ gate, store, tenant }: App): Promise<string> {
  const rights = { name: "purchasing agent", role: "gestionnaire", rate: 600, approval: "risky" };
  const { token } = await createToken(store.access, tenant.id, rights);
  const { error } = await gate.call(await gate.identify({ kind: "token", token }), "apply_changes", PROPOSED);
  if (error?.code !== "APPROVAL_REQUIRED") throw error ?? new Error("The demo's proposal was not held.");
  return token;
}

/** The plant is a list of tool calls, so it goes through the gate like anything else. */
export async function loadDemoPlant(app: App): Promise<DemoCredentials> {
  const { gate, store, tenant } = app;
  const calls: [string, object][] = JSON.parse(await readFile(PLANT, "utf8"));
  const operator = { caller: localOperator(tenant.id) };
  for (const [tool, input] of calls) {
    await at(tool, async () => {
      const { error } = await gate.call(operator, tool, input);
      if (error) throw error;
    });
  }
  const file = { name: "Notice OP 400.pdf", path: fileURLToPath(MANUAL) };
  const { error } = await gate.callUnlisted(operator, "upload_document", { entityId: "TS-400", file });
  if (error) throw error;
  const password = newPassword();
  const { name } = await addProfile(store.access, tenant.id, { name: "demo", role: "admin", password });
  const { token } = await createToken(store.access, tenant.id, {
    name: "demo agent",
    role: "gestionnaire",
    rate: 600,
  });
  return { token, heldToken: await addHeldAgent(app), profile: name, password };
}
