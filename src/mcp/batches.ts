import {
  type JSONRPCErrorResponse,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import { errorReply, INVALID_REQUEST, type Incoming, isRequest, messageIn } from "./messages.js";

/** The one revision of MCP that has batches. */
export const BATCH_REVISION = "2025-03-26";

const MOST_MESSAGES = 50;
const FULL_REPLY_BYTES = 4 * 1024 * 1024;
const NOT_RUN = "Not run: the replies to this batch have reached 4 MB. Send this request again.";

type Batch = { entries: Incoming[]; reply?: undefined } | { entries?: undefined; reply: JSONRPCErrorResponse };

const refused = (problem: string): Batch => ({
  reply: errorReply(null, INVALID_REQUEST, `Invalid Request: ${problem}`),
});

export const requestsIn = (entries: Incoming[]) =>
  entries.flatMap(({ message }) => (message && isRequest(message) ? [message] : []));

/** Gives a batch's entries, or the one error that answers all of it. */
export function readBatch(values: unknown[], revision: unknown): Batch {
  const otherRevision = `only MCP ${BATCH_REVISION} has batches. Send one message at a time.`;
  if (revision !== BATCH_REVISION) return refused(otherRevision);
  if (values.length === 0 || values.length > MOST_MESSAGES)
    return refused(`a batch holds 1 to ${MOST_MESSAGES} messages, and this one has ${values.length}.`);
  const entries = values.map(messageIn);
  const requests = requestsIn(entries);
  if (requests.some(({ method }) => method === "initialize")) return refused("initialize cannot be in a batch.");
  if (requests.some(({ params }) => params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined))
    return refused(otherRevision);
  return { entries };
}

export interface BatchReply {
  /** Absent for an entry that is no message. */
  request?: JSONRPCRequest;
  json: string;
}

/**
 * One request at a time, so that a batch takes no more of the server than one call does. Once the reply is full, the
 * rest are not run: dropping a result instead would hide a write that was made.
 */
export async function answerBatch(
  entries: Incoming[],
  answer: (request: JSONRPCRequest) => Promise<string>,
): Promise<BatchReply[]> {
  const replies: BatchReply[] = [];
  let size = 0;
  for (const { message, reply } of entries) {
    if (!message) replies.push({ json: JSON.stringify(reply) });
    if (!message || !isRequest(message)) continue;
    const json =
      size < FULL_REPLY_BYTES
        ? await answer(message)
        : JSON.stringify(errorReply(message.id, INVALID_REQUEST, NOT_RUN));
    size += Buffer.byteLength(json);
    replies.push({ request: message, json });
  }
  return replies;
}

export const batchJson = (replies: BatchReply[]) => `[${replies.map(({ json }) => json).join(",")}]`;
