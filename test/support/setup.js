import fc from "fast-check";
import { afterAll, vi } from "vitest";
import { cleanUp } from "./places.js";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20260728) });

// A developer's own settings must not reach the program under test.
for (const name of Object.keys(process.env)) {
  if (/^(MILLWRIGHT_(?!TEST_)|MCP_PROFILE_)/.test(name)) delete process.env[name];
}

process.env.MILLWRIGHT_EMBEDDINGS = "off";
// Stand-ins on loopback are reached directly, and the tests of proxies name their own.
if (import.meta.env.MODE !== "slow")
  for (const name of Object.keys(process.env)) if (/^(https?|no)_proxy$/i.test(name)) delete process.env[name];

afterAll(cleanUp);
// Test files share a process.
afterAll(() => vi.restoreAllMocks());
