import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { EndpointEmbedder } from "../../dist/search/embedders/endpoint.js";

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

function embedderAnswered(answer) {
  const fetch = vi.spyOn(globalThis, "fetch").mockImplementation(async () => answer());
  return { fetch, embedder: new EndpointEmbedder("http://localhost/v1", "model", undefined, { warn() {} }) };
}

const refusal = (status, retryAfter) =>
  new Response("busy", { status, headers: retryAfter && { "retry-after": retryAfter } });

test.each([
  ["passage", 503, undefined, [1000, 2000, 4000, 8000]],
  ["passage", 429, "3", [3000, 3000, 3000, 3000]],
  ["passage", 429, "3600", [60_000, 60_000, 60_000, 60_000]],
  ["passage", 404, "3", []],
  ["query", 503, "3", []],
])("a %s answered %i with Retry-After %s pauses for %j ms", async (purpose, status, retryAfter, pauses) => {
  const sleep = vi.spyOn(timers, "setTimeout").mockResolvedValue();
  syncBuiltinESMExports();
  const { embedder, fetch } = embedderAnswered(() => refusal(status, retryAfter));
  await expect(embedder.embed(["text"], purpose)).rejects.toThrow(`it answered ${status}: busy`);
  expect(sleep.mock.calls.map(([ms]) => ms)).toEqual(pauses);
  expect(fetch).toHaveBeenCalledTimes(pauses.length + 1);
});

test("closing ends a pause", async () => {
  const { embedder, fetch } = embedderAnswered(() => refusal(429, "60"));
  const embedding = embedder.embed(["text"], "passage");
  await embedder.close();
  await expect(embedding).rejects.toThrow("cannot be used");
  expect(fetch).toHaveBeenCalledOnce();
});
