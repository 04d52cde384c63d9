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
  profile: string;
  password: string;
}

/** The plant is a list of tool calls, so it goes through the gate like anything else. */
export async function loadDemoPlant({ gate, store, tenant }: App): Promise<DemoCredentials> {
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
  return { token, profile: name, password };
}
