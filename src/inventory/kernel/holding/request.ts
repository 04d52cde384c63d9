import { createHash } from "node:crypto";
import { chunksOfFile, localFile } from "../../../core/files.js";
import { isObject } from "../../../core/lists.js";
import { compareText } from "../../../core/text.js";
import type { ToolContext } from "../../../core/tool.js";

const withSortedKeys = (_name: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;

/** A call as its caller sent it. Its file, if it has one, is at a path that will not outlast the call. */
export function requestOf({ call }: ToolContext) {
  const { file: _path, ...sent } = Object(call.sent);
  return { sent, file: localFile.safeParse(Object(call.arguments).file).data };
}

/** The same for two calls with the same tool, arguments and bytes, in whatever order their arguments come. */
export async function requestHashOf(context: ToolContext): Promise<string> {
  const { sent, file } = requestOf(context);
  const hash = createHash("sha256").update(JSON.stringify([context.call.tool, sent, file?.name], withSortedKeys));
  if (file) for await (const chunk of chunksOfFile(file.path)) hash.update(chunk);
  return hash.digest("hex");
}
