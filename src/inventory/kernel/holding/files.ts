import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withDraft } from "../../../core/drafts.js";
import { conflict } from "../../../core/errors.js";
import type { Download } from "../../../core/files.js";
import type { ProposalRow } from "../../../store/proposal-tables.js";
import type { Records } from "../../../store/store.js";
import { callOf, statusOf } from "./proposals.js";

async function* bytesOf(records: Records, { tenantId, id }: ProposalRow): AsyncGenerator<Uint8Array> {
  for (let seq = 0; ; seq++) {
    const chunk = await records.read((db) =>
      db
        .selectFrom("proposalChunks")
        .select("bytes")
        .where("tenantId", "=", tenantId)
        .where("proposalId", "=", id)
        .where("seq", "=", seq)
        .executeTakeFirst(),
    );
    if (!chunk) return;
    yield chunk.bytes;
  }
}

async function argumentsOf(records: Records, { tenantId, id }: ProposalRow): Promise<string> {
  const call = await records.read((db) => callOf({ db, tenantId }, id).select("arguments").executeTakeFirstOrThrow());
  return call.arguments;
}

/** Gives `work` the arguments as they were sent, with their file back on this machine's disk. */
export async function withSent<T>(records: Records, proposal: ProposalRow, work: (sent: object) => Promise<T>) {
  const sent: object = JSON.parse(await argumentsOf(records, proposal));
  const { fileName } = proposal;
  if (fileName === null) return work(sent);
  return withDraft(tmpdir(), "upload", async (folder) => {
    const path = join(folder, "file");
    await writeFile(path, bytesOf(records, proposal));
    return work({ ...sent, file: { name: fileName, path } });
  });
}

/** The file that came with a proposal, or else its arguments. */
export async function contentOf(records: Records, proposal: ProposalRow): Promise<Download> {
  const { tenantId, id, fileName } = proposal;
  if (fileName === null) {
    const bytes = Buffer.from(await argumentsOf(records, proposal));
    return { name: `${id}.json`, mediaType: "application/json", size: bytes.length, content: [bytes] };
  }
  if (statusOf(proposal) !== "pending") throw conflict("A proposal's file is kept only while it is pending.");
  const { size } = await records.read((db) =>
    db
      .selectFrom("proposalChunks")
      .select(({ fn }) => fn.sum<number | null>(fn("length", ["bytes"])).as("size"))
      .where("tenantId", "=", tenantId)
      .where("proposalId", "=", id)
      .executeTakeFirstOrThrow(),
  );
  return {
    name: fileName,
    mediaType: "application/octet-stream",
    size: size ?? 0,
    content: bytesOf(records, proposal),
  };
}
