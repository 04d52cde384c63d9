import { QueryClient } from "@tanstack/react-query";
import type { Fault } from "../text/causes";

export type Values = Record<string, unknown>;

export class ApiError extends Error {
  readonly code: string;
  readonly status: number;
  readonly causes: Fault[];
  /** What else the refusal says. */
  readonly details: Values;

  constructor(code: string, message = "", status = 0, { causes = [], ...details }: Values & { causes?: Fault[] } = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.causes = causes;
    this.details = details;
  }
}

export const causesOf = (error: unknown) => (error instanceof ApiError ? error.causes : []);

export const causeIn = <Code extends Fault["code"]>(error: unknown, code: Code) =>
  causesOf(error).find((cause): cause is Fault & { code: Code } => cause.code === code);

export const withoutBlanks = (values: Values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== "" && value != null));

export const queryOf = (values: Values) => String(new URLSearchParams(withoutBlanks(values) as Record<string, string>));

/** Relative, since a host may mount the server under a path. */
export const apiAddress = (path: string) => `api/${path}`;

export const queries = new QueryClient({
  // The server may be on this very machine, whatever the browser thinks of its network.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

export const readAgain = () => queries.invalidateQueries({ queryKey: ["read"] });

export const readSessionAgain = () => queries.invalidateQueries({ queryKey: ["session"], exact: true });

let lastPersonId: string | undefined;

/** Another person must see nothing of what was read before they signed in. */
export function admitted<Session extends { id: string }>(session: Session): Session {
  if (session.id !== lastPersonId) queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
  lastPersonId = session.id;
  return session;
}

export const setSession = (session: { id: string } | null) =>
  void queries.setQueryData(["session"], session && admitted(session));

function unreachable(): never {
  throw new ApiError("OFFLINE");
}

export async function respond(method: string, path: string, body?: object, headers?: Record<string, string>) {
  const response = await fetch(apiAddress(path), {
    method,
    headers: { "x-millwright-console": "1", ...headers },
    body: body instanceof FormData ? body : JSON.stringify(body),
  }).catch(unreachable);
  if (response.ok) return response;
  // A proxy's own error page is not JSON.
  const { code = "UNAVAILABLE", message, ...details } = await response.json().catch(() => ({}));
  const hasEnded = response.status === 401 && path !== "session";
  if (hasEnded) setSession(null);
  if (response.status === 403 && path !== "session") readSessionAgain();
  throw new ApiError(code, hasEnded ? "" : message, response.status, details);
}

/** `lastChange` is the plant's, when it was read. A write that starts from it sends it back. */
export type Stamped<Reply> = Reply & { lastChange?: string };

export const lastChangeOf = (reply: unknown): string | undefined => Object(reply).lastChange;

export async function request<Reply>(...call: Parameters<typeof respond>): Promise<Stamped<Reply>> {
  const response = await respond(...call);
  const lastChange = response.headers.get("millwright-last-change");
  return { ...(await response.json().catch(unreachable)), ...(lastChange && { lastChange }) };
}

export function formWith(file: File, fields: Values): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(withoutBlanks(fields)))
    form.append(name, typeof value === "string" ? value : JSON.stringify(value));
  form.append("file", file);
  return form;
}
