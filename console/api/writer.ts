import { ApiError, formWith, request, type Values } from "./client";
import { useSession } from "./session";

/** The most steps of one `apply_changes`. */
export const MOST_STEPS = 500;

/** Plain HTTP on a network has no `randomUUID`. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const LOST = ["OFFLINE", "UNAVAILABLE"];

/** With no answer from the server itself, nobody knows whether the write was made. */
function asUnanswered(error: ApiError): never {
  throw LOST.includes(error.code) ? new ApiError("UNANSWERED") : error;
}

export const isUnanswered = (error?: Error) => error instanceof ApiError && error.code === "UNANSWERED";

function writerAs(personId: string, key: string, seen?: string, digest?: string) {
  const headers = {
    // The server refuses a write whose cookie has since become another person's, in another tab.
    "x-millwright-person": personId,
    "idempotency-key": key,
    ...(seen && { "millwright-seen": seen }),
    ...(digest && { "millwright-digest": digest }),
  };
  const send = <Reply>(method: string, path: string, body?: object) =>
    request<Reply>(method, path, body, headers).catch(asUnanswered);
  return {
    send,
    tool: <Reply>(name: string, args: Values) => send<Reply>("POST", `tools/${name}`, args),
    upload: <Reply>(path: string, file: File, fields: Values) => send<Reply>("POST", path, formWith(file, fields)),
  };
}

export type Writer = ReturnType<typeof writerAs>;

/**
 * The console's only way to write, as the person whom the form was shown to. With `key`, the server makes a write once
 * however often it is sent. With `seen`, it refuses to replace what has changed since, and with `digest`, to do anything
 * but what its dry run did.
 */
export function useWriterWith() {
  const { id } = useSession();
  return (key: string, seen?: string, digest?: string) => writerAs(id, key, seen, digest);
}
