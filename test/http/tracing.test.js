import { expect, test } from "vitest";
import { openServer } from "../support/plant.js";

const server = await openServer();

async function replyIdFor(sent) {
  const response = await server.fetch("/api/session", { headers: { "x-request-id": sent } });
  return response.headers.get("x-request-id");
}

test.each(["edge-1.1718000000.123", "Zm9v_bar==", "a".repeat(100)])("a proxy's id %s is kept", async (id) => {
  expect(await replyIdFor(id)).toBe(id);
});

test.each(["", "two words", "a".repeat(101)])("the id %j is replaced", async (id) => {
  expect(await replyIdFor(id)).toMatch(/^[0-9a-f-]{36}$/);
});
