import { expect } from "vitest";

/** REST with these headers. A reply comes with its HTTP status, as `http`. */
export function restAs(fetch, headers) {
  async function send(method, path, body) {
    const payload = body instanceof FormData ? body : body && JSON.stringify(body);
    const response = await fetch(`/api${path}`, { method, headers, body: payload });
    return { ...(await response.json()), http: response.status };
  }
  const show = (id, query = "") => send("GET", `/proposals/${id}${query}`);
  return {
    headers,
    send,
    show,
    tool: (name, args = {}) => send("POST", `/tools/${name}`, args),
    approve: async (id, digest) =>
      send("POST", `/proposals/${id}/approve`, { digest: digest ?? (await show(id)).digest }),
    reject: (id, comment) => send("POST", `/proposals/${id}/reject`, { comment }),
  };
}

export async function signInToConsole(fetch, { id: profile, password }) {
  const headers = { "x-millwright-console": "1" };
  const response = await fetch("/api/session", {
    method: "POST",
    headers,
    body: JSON.stringify({ profile, password }),
  });
  return restAs(fetch, { ...headers, cookie: response.headers.get("set-cookie").split(";")[0] });
}

export function formOf(name, content, fields) {
  const form = new FormData();
  form.append("file", new Blob([content]), name);
  for (const [field, value] of Object.entries(fields)) form.append(field, value);
  return form;
}

/** Gives the id of the proposal that a call over MCP must be held as. */
export async function held({ client }, name, args) {
  const { _meta, content } = await client.callTool({ name, arguments: args });
  expect(_meta?.["millwright/code"], `${name}: ${content[0].text}`).toBe("APPROVAL_REQUIRED");
  return _meta["millwright/proposalId"];
}
