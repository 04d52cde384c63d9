import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bearer, signIn } from "../support/clients.js";
import { newFolder } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { BIN, serve } from "../support/program.js";

const server = await openServer();
const { post } = server;

test("a tool's data and each of its errors have a fitting status", async () => {
  const auth = bearer(await server.token());
  const outcome = async (tool, body, headers = auth) => {
    const reply = await post(`/api/tools/${tool}`, body, headers);
    return `${reply.status} ${reply.body.code ?? Object.keys(reply.body)[0]}`;
  };
  expect(await outcome("create_site", { name: "Nord" })).toBe("200 id");
  expect(await outcome("list_sites", "")).toBe("200 items");
  expect(await outcome("create_site", { name: "Nord" })).toBe("409 CONFLICT");
  expect(await outcome("create_site", "{oops")).toBe("400 VALIDATION");
  expect(await outcome("get_site", { siteId: "Sud" })).toBe("404 NOT_FOUND");
  expect(await outcome("upload_document", { entityId: "Nord", file: { name: "x", path: BIN } })).toBe("404 NOT_FOUND");
  expect(await outcome("ping", { message: "hi" }, {})).toBe("401 AUTH_REQUIRED");
  expect(await outcome("create_site", { name: "Sud" }, bearer(await server.token({ role: "viewer" })))).toBe(
    "403 FORBIDDEN_ROLE",
  );
  const limited = await post("/api/tools/list_sites", {}, bearer(await server.token({ rate: 1 })));
  expect([limited.status, Number(limited.headers.get("retry-after")) > 0]).toEqual([429, true]);
  expect(await server.audit()).toHaveLength(8);
});

test("the OpenAPI document has every tool and route", async () => {
  const { paths } = await (await server.fetch("/api/openapi.json")).json();
  for (const tool of await server.app.gate.list()) {
    expect(paths[`/api/tools/${tool.name}`].post.requestBody.content["application/json"].schema).toEqual(
      tool.inputSchema,
    );
  }
  const { get: order } = paths["/api/export/order"];
  expect(order).toMatchObject({ tags: ["files"], responses: { 200: { content: { "*/*": {} } } } });
  expect(order.parameters.filter(({ required }) => required)).toMatchObject([{ name: "constructeurId", in: "query" }]);
  expect(Object.keys(paths["/api/admin/profiles/{id}"])).toEqual(["patch", "delete"]);
  expect(paths["/api/documents"].post.requestBody.content["multipart/form-data"].schema.properties.file.format).toBe(
    "binary",
  );
});

describe("documents", async () => {
  const plant = await server.newPlant();
  const auth = bearer(await plant.token());
  await plant.call("create_site", { name: "Nord" });
  const download = (id, headers = auth) => server.fetch(`/api/documents/${id}/content`, { headers });

  test("a file comes back byte for byte, and never as a page", async () => {
    const bytes = randomBytes(1_500_000);
    const { status, body } = await plant.upload("Nord", "schéma (1); x.html", bytes);
    expect([status, body]).toMatchObject([201, { name: "schéma (1); x.html", size: bytes.length }]);
    const response = await download(body.id);
    expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="sch_ma _1__ x.html"; filename*=UTF-8''sch%C3%A9ma%20%281%29%3B%20x.html`,
      "x-content-type-options": "nosniff",
    });
    expect((await download(body.id, bearer(await server.token()))).status).toBe(404);
    expect((await download(body.id, bearer(await plant.token({ scopes: ["tool:list_documents"] })))).status).toBe(403);
    await plant.call("delete_document", { documentId: body.id });
    expect((await download(body.id)).status).toBe(404);
  });

  test("a refused or broken upload leaves nothing", async () => {
    const before = await plant.dump();
    expect((await plant.upload("Sud", "a.txt", "text")).status).toBe(404);
    expect((await plant.upload("Nord", "a.txt", "text", bearer(await plant.token({ role: "viewer" })))).status).toBe(
      403,
    );
    const multipart = { ...auth, "content-type": "multipart/form-data; boundary=b" };
    const part = (disposition, text) => `--b\r\ncontent-disposition: form-data; ${disposition}\r\n\r\n${text}`;
    for (const body of [
      part('name="file"; filename="a.txt"', "cut sho"),
      `${part('name="file"', '{"name":"x","path":"/etc/hostname"}')}\r\n${part('name="entityId"', "Nord")}\r\n--b--`,
      "",
    ]) {
      expect((await post("/api/documents", body, multipart)).status).toBe(400);
    }
    expect((await post("/api/documents", {}, auth)).body.message).toContain("multipart");
    expect(await plant.dump()).toEqual(before);
  });

  test("a stream past 100 MB gets 413, and its temporary file goes", async () => {
    const temporary = newFolder();
    const { url, stop } = await serve(server.place, ["serve"], { TMPDIR: temporary });
    async function* body() {
      yield Buffer.from('--b\r\ncontent-disposition: form-data; name="file"; filename="a.bin"\r\n\r\n');
      for (let megabyte = 0; megabyte < 101; megabyte++) yield Buffer.alloc(1024 * 1024);
    }
    const headers = { ...auth, "content-type": "multipart/form-data; boundary=b" };
    const response = await fetch(`${url}/api/documents`, { method: "POST", headers, body: body(), duplex: "half" });
    expect([response.status, (await response.json()).message]).toEqual([413, expect.stringContaining("100 MB")]);
    expect(readdirSync(temporary)).toEqual([]);
    await stop();
  });
});

describe("administration", async () => {
  const plant = await server.newPlant();
  const admin = await plant.profile({ name: "root", role: "admin" });
  const send = (method, path, body, headers = signIn(admin.id, admin.password)) =>
    post(`/api/admin/${path}`, body, headers, { method });

  test("is for admin profiles only", async () => {
    const manager = await plant.profile({ name: "manager" });
    for (const path of ["profiles", "tokens", "audit"]) {
      expect((await send("GET", path, undefined, {})).status).toBe(401);
      expect((await send("GET", path, undefined, bearer(await plant.token({ role: "admin" })))).status).toBe(403);
      expect((await send("GET", path, undefined, signIn(manager.id, manager.password))).status).toBe(403);
    }
  });

  test("manages the tenant's own tokens, and is audited", async () => {
    const created = await send("POST", "tokens", { name: "bot", rate: 5, expires: "30d" });
    expect(created).toMatchObject({ status: 201, body: { role: "ROLE_VIEWER", rate: 5 } });
    expect((await post("/api/tools/list_sites", {}, bearer(created.body))).status).toBe(200);
    expect((await send("DELETE", `tokens/${(await server.token()).id}`)).status).toBe(404);
    await send("DELETE", `tokens/${created.body.id}`);
    expect((await post("/api/tools/list_sites", {}, bearer(created.body))).status).toBe(401);
    expect((await send("GET", "audit?status=success&limit=1")).body.items).toMatchObject([
      { toolName: "admin:revoke_token", profileId: admin.id },
    ]);
  });

  test("keeps the last admin, even when two step down at once", async () => {
    expect((await send("PATCH", `profiles/${admin.id}`, { role: "viewer" })).status).toBe(409);
    expect((await send("DELETE", `profiles/${admin.id}`)).status).toBe(409);
    const { body: second } = await send("POST", "profiles", { name: "second", role: "admin" });
    const replies = await Promise.all(
      [admin, second].map(({ id, password }) =>
        send("PATCH", `profiles/${id}`, { disabled: true }, signIn(id, password)),
      ),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  });
});
