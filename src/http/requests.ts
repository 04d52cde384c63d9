import { isUtf8 } from "node:buffer";
import type { Context } from "hono";
import { invalid, messageOf, ToolError } from "../core/errors.js";
import { isObject } from "../core/lists.js";
import type { Credentials, Identity } from "../gate/authenticator.js";
import type { Gate } from "../gate/gate.js";
import { LARGEST_MESSAGE_BYTES } from "../mcp/messages.js";

export type Env = { Bindings: { clientAddress?: string }; Variables: { address: string; gate: Gate } };

export type Identify = (context: Context<Env>) => Promise<Identity>;

/** A refusal whose HTTP status is more exact than that of its code. */
export class HttpRefusal extends ToolError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(status === 404 ? "NOT_FOUND" : "VALIDATION", message);
    this.status = status;
  }
}

/** Behind a proxy, only the last entry of X-Forwarded-For is the proxy's own: the client writes the others. */
export function addressOf(request: Request, socketAddress: string | undefined, trustProxy: boolean): string {
  const forwarded = trustProxy ? request.headers.get("x-forwarded-for")?.split(",").at(-1)?.trim() : undefined;
  return (forwarded || socketAddress || "unknown").replace(/^::ffff:/, "").slice(0, 64);
}

/** A header holds bytes. `fetch` writes "é" as Latin-1, and curl as UTF-8. */
function headerText(value: string | null): string {
  const bytes = Buffer.from(value ?? "", "latin1");
  return bytes.toString(isUtf8(bytes) ? "utf8" : "latin1");
}

export function credentialsOf({ headers }: Request, address: string, audience?: string): Credentials | undefined {
  const authorization = headers.get("authorization");
  if (authorization !== null)
    return { kind: "token", token: /^bearer\s+(\S+)$/i.exec(authorization)?.[1] ?? "", audience };
  const profile = headers.get("x-profile-id");
  const password = headers.get("x-profile-password");
  if (profile === null && password === null) return undefined;
  return { kind: "profile", profile: headerText(profile), password: headerText(password), address };
}

const sizeInWords = (bytes: number) => (bytes < 1024 * 1024 ? `${bytes / 1024} kB` : `${bytes / 1024 / 1024} MB`);

/** Stops reading as soon as the body is known to pass the limit. */
export async function bodyOf(request: Request, mostBytes: number): Promise<Uint8Array> {
  const tooLarge = () => new HttpRefusal(413, `The request is larger than ${sizeInWords(mostBytes)}.`);
  const declared = request.headers.get("content-length");
  if (Number(declared) > mostBytes) throw tooLarge();
  try {
    if (declared !== null) return new Uint8Array(await request.arrayBuffer());
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of request.body?.values({ preventCancel: true }) ?? []) {
      size += part.length;
      if (size > mostBytes) throw tooLarge();
      parts.push(part);
    }
    return Buffer.concat(parts);
  } catch (error) {
    throw error instanceof HttpRefusal ? error : new HttpRefusal(400, "The request's body ended early.");
  }
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function jsonBody(
  { req }: Context<Env>,
  mostBytes = LARGEST_MESSAGE_BYTES,
): Promise<Record<string, unknown>> {
  const bytes = await bodyOf(req.raw, mostBytes);
  let value: unknown;
  try {
    value = JSON.parse(utf8.decode(bytes) || "null") ?? {};
  } catch (error) {
    // The parser quotes the text around a fault, which may be a password.
    throw invalid(`the body must be JSON in UTF-8. ${messageOf(error).replace(/, (\.\.\.)?".*/s, "")}`);
  }
  if (isObject(value)) return value;
  throw invalid("the body must be a JSON object of arguments");
}
