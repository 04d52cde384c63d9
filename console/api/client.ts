import { keepPreviousData, MutationCache, QueryClient, useQuery } from "@tanstack/react-query";

export type Values = Record<string, unknown>;

export class ApiError extends Error {
  readonly code: string;
  readonly status: number;
  /** What the refusal says beside its code and message. */
  readonly details: Values;

  constructor(code: string, message: string, status: number, details: Values = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.details = details;
  }
}

export const withoutBlanks = (values: Values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== "" && value != null));

export const queryOf = (values: Values) => String(new URLSearchParams(withoutBlanks(values) as Record<string, string>));

/** Relative, since a host may mount the server under a path. */
export const apiAddress = (path: string) => `api/${path}`;

export async function respond(method: string, path: string, body?: object): Promise<Response> {
  const response = await fetch(apiAddress(path), {
    method,
    headers: { "x-millwright-console": "1" },
    body: body instanceof FormData ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError("OFFLINE", "", 0);
  });
  if (response.ok) return response;
  // A proxy's own error page is not JSON.
  const { code, message, ...details } = await response.json().catch(() => ({ code: "UNAVAILABLE", message: "" }));
  const hasEnded = response.status === 401 && path !== "session";
  if (hasEnded) queries.setQueryData(["session"], null);
  throw new ApiError(code, hasEnded ? "" : message, response.status, details);
}

export const request = async <Reply>(method: string, path: string, body?: object): Promise<Reply> =>
  (await respond(method, path, body)).json();

export const callTool = <Reply>(name: string, args: Values) => request<Reply>("POST", `tools/${name}`, args);

export function upload<Reply>(path: string, file: File, fields: Values): Promise<Reply> {
  const form = new FormData();
  for (const [name, value] of Object.entries(withoutBlanks(fields)))
    form.append(name, typeof value === "string" ? value : JSON.stringify(value));
  form.append("file", file);
  return request("POST", path, form);
}

/** Another person may sign in next, and must see nothing of what was read. */
export function setSession(session: object | null): void {
  queries.setQueryData(["session"], session);
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
}

export const readAgain = () => queries.invalidateQueries({ queryKey: ["read"] });

export const queries: QueryClient = new QueryClient({
  // The server may be on this very machine, whatever the browser thinks of its network.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  mutationCache: new MutationCache({
    onSuccess() {
      readAgain();
    },
  }),
});

/** Read again after every write. The last answer stays on show until the next one is there. */
const useRead = <Reply>(key: unknown[], read: () => Promise<Reply>, enabled = true) =>
  useQuery({ queryKey: ["read", ...key], queryFn: read, enabled, placeholderData: keepPreviousData });

export const useTool = <Reply>(name: string, args: Values = {}, enabled = true) =>
  useRead([name, withoutBlanks(args)], () => callTool<Reply>(name, withoutBlanks(args)), enabled);

export const useGet = <Reply>(path: string, args: Values = {}) =>
  useRead([path, args], () => request<Reply>("GET", `${path}?${queryOf(args)}`));

export const useAdmin = <Reply>(path: string, args: Values = {}) => useGet<Reply>(`admin/${path}`, args);

/** A dry run: never reused, and never repeated behind the person's back. */
export const usePreview = <Reply>(key: unknown[], run: () => Promise<Reply>, enabled = true) =>
  useQuery({ queryKey: ["preview", ...key], queryFn: run, enabled, gcTime: 0, staleTime: Number.POSITIVE_INFINITY });
