import { createWriteStream } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import { createDraft, type Draft } from "../core/drafts.js";
import { because, invalid, messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { type Download, LARGEST_FILE_BYTES, type LocalFile } from "../core/files.js";
import { HttpRefusal } from "./requests.js";

const LARGEST_FORM_BYTES = LARGEST_FILE_BYTES + 1024 * 1024;

const LARGEST_FILE_MB = LARGEST_FILE_BYTES / 1024 / 1024;

const tooLarge = () =>
  because(new HttpRefusal(413, `The file is larger than ${LARGEST_FILE_MB} MB.`), {
    code: "FILE_TOO_LARGE",
    limit: LARGEST_FILE_MB,
  });

async function* limited(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  // Cancelling would close the socket before the refusal is sent.
  for await (const chunk of body.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > LARGEST_FORM_BYTES) throw tooLarge();
    yield chunk;
  }
}

/** Streams a form's file to `path`, and gives the form's fields with `file`. */
async function receiveForm({ headers, body }: Request, path: string): Promise<object> {
  const contentType = headers.get("content-type") ?? "";
  if (!body || !/^multipart\/form-data/i.test(contentType))
    throw invalid("the body must be multipart/form-data, with a part named file");
  if (Number(headers.get("content-length")) > LARGEST_FORM_BYTES) throw tooLarge();

  const fields = new Map<string, string>();
  const failed = new AbortController();
  let file: LocalFile | undefined;
  let saved: Promise<void> | undefined;
  try {
    const form = Busboy({
      headers: { "content-type": contentType },
      limits: { fileSize: LARGEST_FILE_BYTES, files: 1, fields: 50, fieldSize: 65_536 },
    });
    form.on("field", (name, value) => fields.set(name, value));
    form.on("filesLimit", () => failed.abort(invalid("send one file at a time")));
    form.on("fieldsLimit", () => failed.abort(invalid("the form has too many fields")));
    form.on("file", (field, content, name) => {
      if (field === "file") file = { name: name ?? "", path };
      content.on("limit", () => failed.abort(tooLarge()));
      saved = pipeline(content, createWriteStream(path), { signal: failed.signal }).catch((error) =>
        failed.abort(error),
      );
    });
    await pipeline(limited(body), form, { signal: failed.signal });
  } catch (error) {
    failed.abort(error);
  }
  await saved;

  const { aborted, reason } = failed.signal;
  if (reason instanceof ToolError) throw reason;
  if (systemCodeOf(reason) === "ENOSPC")
    throw new ToolError("UNAVAILABLE", "Storage is unavailable: the disk is full.");
  if (aborted) throw invalid(`the multipart body cannot be read: ${messageOf(reason)}`);
  // Last, so that a field of that name can never name a path on this machine.
  return { ...Object.fromEntries(fields), file };
}

/**
 * `receive` reads the upload into a temporary file, which is gone when `work` ends. Nothing is made before it is
 * called, so a refused caller never reaches the disk.
 */
export async function withUpload<T>(
  request: Request,
  work: (receive: () => Promise<object>) => Promise<T>,
): Promise<T> {
  let draft: Draft | undefined;
  try {
    return await work(async () => {
      draft = await createDraft(tmpdir(), "upload");
      return receiveForm(request, join(draft.path, "file"));
    });
  } finally {
    await draft?.remove();
  }
}

export function downloadResponse({ name, mediaType, size, content }: Download): Response {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  const body = Readable.toWeb(Readable.from(content, { objectMode: false }));
  return new Response(body, {
    headers: {
      "content-type": mediaType,
      ...(size !== undefined && { "content-length": String(size) }),
      "content-disposition": `attachment; filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${encoded}`,
      "content-security-policy": "sandbox; default-src 'none'",
    },
  });
}
