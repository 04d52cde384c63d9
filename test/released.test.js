// Each file of test/released is the interface of a release. It never changes, and today's may only add to it.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hasRole, ROLES } from "../dist/core/caller.js";
import { bearer } from "./support/clients.js";
import { interfaceOf, narrowings } from "./support/interface.js";
import { newPlace } from "./support/places.js";
import { openPublicServer } from "./support/whole-plant.js";

const RELEASES = new URL("released/", import.meta.url);
const server = await openPublicServer(await newPlace());
const today = await interfaceOf(server, bearer(await server.token()));

describe.each(readdirSync(RELEASES).filter((file) => file.endsWith(".json")))("release %s", (file) => {
  const released = JSON.parse(readFileSync(new URL(file, RELEASES), "utf8"));

  test.each(["tools", "commands"])("its %s take all that they took", (part) => {
    const narrowed = Object.entries(released[part]).flatMap(([name, was]) => narrowings(was, today[part][name], name));
    expect(narrowed).toEqual([]);
  });

  test("its tools are in the same toolsets, and take no higher role", () => {
    const isKept = (entry) => {
      const [name, role, toolset] = entry.split(" ");
      return ROLES.some((needed) => hasRole(role, needed) && today.rights.includes(`${name} ${needed} ${toolset}`));
    };
    expect(released.rights.filter((entry) => !isKept(entry))).toEqual([]);
  });

  test.each(["resources", "routes", "exports"])("its %s are all there", (part) => {
    expect(released[part].filter((entry) => !today[part].includes(entry))).toEqual([]);
  });

  test("its routes answer", async () => {
    const isRouted = async (route) => {
      const [method, path] = route.split(" ");
      const response = await server.fetch(path, { method, ...(method === "POST" && { body: "{}" }) });
      return !(await response.text()).includes("There is no such route");
    };
    for (const route of released.routes) expect(await isRouted(route), route).toBe(true);
    expect(await isRouted("POST /api/nothing")).toBe(false);
  });
});

test("the comparison lets an input grow, and finds each way to narrow one", () => {
  const object = (properties, required) => ({ type: "object", properties, required });
  const released = object({ a: { type: "string", enum: ["x", "y"] }, b: { type: "integer", maximum: 9, default: 1 } });
  const wider = object({ a: { type: ["string", "null"] }, b: { type: "integer", default: 1 }, c: { type: "string" } });
  expect(narrowings(released, wider, "tool")).toEqual([]);
  expect(
    narrowings(wider, object({ ...released.properties, b: { type: "integer", minimum: 1 } }, ["b"]), "tool"),
  ).toEqual([
    "tool requires b",
    "tool.a no longer takes any text",
    "tool.a no longer takes a null",
    "tool.b has another default",
    "tool.b has a tighter minimum",
    "tool.c is gone",
  ]);
});
