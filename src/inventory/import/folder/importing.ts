import { stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../../core/errors.js";
import { LARGEST_FILE_BYTES } from "../../../core/files.js";
import { LONGEST_LINE } from "../../../core/inputs.js";
import { filled } from "../../../core/lists.js";
import { clip, plural, quote, visibleText } from "../../../core/text.js";
import type { ToolContext } from "../../../core/tool.js";
import type { Entity } from "../../../store/inventory-tables.js";
import type { Kernel } from "../../kernel/pipeline.js";
import { makeChange } from "../../kernel/pipeline.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { readPlant } from "../../kernel/tool.js";
import type { Problem, ProblemCode } from "../../sheets/problems.js";
import { problemAt } from "../../sheets/problems.js";
import { attach, type Prepared, prepareFile } from "../../subjects/documents/attaching.js";
import { blobsOf, bytesOfFile, measure } from "../../subjects/documents/blobs.js";
import { Names } from "../plan/names.js";
import { type Destination, Destinations } from "./destinations.js";
import { listFiles, type Steps, shownPath } from "./listing.js";

export interface FolderImport {
  folder: string;
  site?: string;
  encoding?: string;
  dryRun?: boolean;
  skipInvalid?: boolean;
}

interface PlacedFile extends Destination {
  steps: Steps;
  /** None when its owner has it already. */
  prepared?: Prepared;
}

type Read = <T>(query: (reader: Reader) => Promise<T>) => Promise<T>;

/** A file that its owner has already is not even parsed, unless it has no text and may read with `encoding`. */
async function prepareIfNew(read: Read, { folder, encoding }: FolderImport, steps: Steps, owner: Entity | undefined) {
  const path = join(folder, ...steps);
  const name = clip(visibleText(steps.at(-1) ?? "").replace(/\s+/g, " "), LONGEST_LINE - 1);
  if ((await stat(path)).size > LARGEST_FILE_BYTES)
    throw new Error(`it is over ${LARGEST_FILE_BYTES / 1024 / 1024} MB`);
  const { contentHash } = await measure(bytesOfFile(path));
  const same = await read((reader) => reader.rows("documents", "contentHash", [contentHash]));
  const isAttached = same.some((document) => document.ownerId === owner?.id && document.name === name);
  const hasText = async () => (await read((reader) => blobsOf(reader, same))).get(contentHash)?.pageCount !== 0;
  if (isAttached && (!encoding || (await hasText()))) return undefined;
  const prepared = await prepareFile({ name, path });
  // A drive mixes encodings, so the one that is named is for the files that do not read without it.
  return encoding && prepared.extracted.pages.length === 0 ? prepareFile({ name, path }, encoding) : prepared;
}

function ocrWarnings(files: Prepared[]): string[] {
  const waiting = files.flatMap(({ extracted }) => extracted.pages).filter(({ ocr }) => ocr === "waiting").length;
  if (waiting === 0) return [];
  const how = "A running server does that in the background. To do it now, run: millwright document index";
  return [`${plural(waiting, "page")} of scans or photos will be searchable once read by OCR. ${how}`];
}

/** With what tells it from its namesakes: an item's reference and site, or a nested site's path. */
function ownerView({ id, kind, name, reference, siteId }: Entity, sites: Entities) {
  const path = sites.has(id) ? sites.brief(id).path : undefined;
  return { id, type: kind, name, ...filled({ reference, path, site: siteId && sites.pathOf(siteId) }) };
}

/** The names of the items that folders were taken for. */
const mappingOf = (placed: PlacedFile[]) =>
  Object.fromEntries(
    placed.flatMap(({ steps, step, owner }) => {
      const folder = step === undefined ? undefined : steps.slice(0, -1)[step];
      return folder && owner && owner.kind !== "site" ? [[visibleText(folder), owner.name]] : [];
    }),
  );

/** Attaches a folder's files as one change. */
export async function importFolder(kernel: Kernel, args: FolderImport, context: ToolContext) {
  const { progress } = context;
  const read: Read = (query) => readPlant(kernel, context, query);
  const { files, skipped, warnings } = await listFiles(args.folder);
  const destinations = await read((reader) => Destinations.read(reader, files, args.site));

  const placed: PlacedFile[] = [];
  const errors: Problem[] = [];
  for (const [index, steps] of files.entries()) {
    progress(`Reading file ${index + 1} of ${files.length}`);
    const refuse = (code: ProblemCode, message: string) =>
      errors.push(problemAt({ row: index + 1, column: null, value: shownPath(steps) }, code, message));
    const destination = destinations.of(steps);
    if (!destination.owner && !args.site) {
      refuse("WHICH_SITE", "has no site or item that is clear from its path. Give `site` for such files");
      continue;
    }
    try {
      const prepared = await prepareIfNew(read, args, steps, destination.owner);
      if (prepared?.extracted.problem)
        warnings.push(`${quote(shownPath(steps))} is kept. ${prepared.extracted.problem}`);
      placed.push({ ...destination, steps, prepared });
    } catch (error) {
      refuse("UNREADABLE_FILE", `cannot be attached: ${messageOf(error)}`);
    }
  }

  const added = placed.flatMap(({ owner, prepared }) => (prepared ? { owner, prepared } : []));
  const isRefused = errors.length > 0 && !args.skipInvalid && !args.dryRun;
  // A text that is read at last changes no document, and must still be kept.
  const readsText =
    !isRefused && added.some(({ prepared }) => prepared.encoding && prepared.extracted.pages.length > 0);
  const options = { tool: "import_table", dryRun: args.dryRun, onlyIfChanged: !readsText };
  return makeChange(kernel, context, options, async (work) => {
    const sites = await Names.of(work, "site", [args.site]);
    const orNewSite = (owner: Entity | undefined) => owner ?? sites.findOrDraft(args.site ?? "");
    for (const [index, { owner, prepared }] of isRefused ? [] : added.entries()) {
      progress(`Storing file ${index + 1} of ${added.length}`);
      await attach(work, orNewSite(owner), prepared);
    }
    const created = work.edits.length;
    const { drafts } = sites;
    await work.insertAll("entities", drafts);
    for (const tool of ["add_document", ...drafts.map(() => "create_site")]) work.needs.add(tool);
    work.reasons.push("Import of a folder of documents");
    return {
      rows: files.length,
      created,
      updated: 0,
      unchanged: placed.length - (isRefused ? added.length : created),
      skipped: skipped + errors.length,
      alsoCreated: drafts.length > 0 ? { sites: drafts.length } : {},
      mapping: mappingOf(placed),
      files: placed.map(({ steps, owner, by }) => ({
        path: shownPath(steps),
        attachedTo: ownerView(orNewSite(owner), destinations.tree.sites),
        by,
      })),
      warnings: [...destinations.warnings, ...warnings, ...ocrWarnings(added.map(({ prepared }) => prepared))],
      errors,
    };
  });
}
