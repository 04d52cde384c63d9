import { readFile } from "node:fs/promises";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { z } from "zod";
import { invalid, messageOf } from "../core/errors.js";

const mark = z.object({ size: z.int().min(0), hash: z.string().regex(/^[0-9a-f]{64}$/) });

const checkpointFile = z.object({
  tenantId: z.string(),
  at: z.iso.datetime().optional(),
  audit: mark,
  changes: mark,
  /** When the audit's last entry was made. No prune of what is older can have removed it. */
  lastEntryAt: z.string().optional(),
  /** How many problems the chains had already. */
  problemCount: z.int().optional(),
});

export type Checkpoint = z.output<typeof checkpointFile>;

function jsonIn(bytes: Uint8Array): unknown {
  // Windows PowerShell's `>` writes UTF-16, and Notepad may add a byte-order mark.
  const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export async function readCheckpoint(file: string): Promise<Checkpoint> {
  const bytes = await readFile(file).catch((error) => {
    throw invalid(`cannot read the checkpoint: ${messageOf(error)}`);
  });
  const { data, error } = checkpointFile.safeParse(jsonIn(bytes));
  if (data) return data;
  const field = error.issues[0]?.path.join(".");
  const fault = field ? `its ${field} is missing or wrong` : "it does not hold one JSON object";
  throw invalid(`${file} is not a checkpoint: ${fault}. Give a file that millwright audit checkpoint wrote`);
}
