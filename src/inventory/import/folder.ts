import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { LARGEST_FILE_BYTES } from "../../core/files.js";
import { LONGEST_LINE } from "../../core/inputs.js";
import { distinct, groupBy } from "../../core/lists.js";
import { clip, compareText, fold, quote, visibleText } from "../../core/text.js";
import type { ToolContext } from "../../core/tool.js";
import type { Entity } from "../../store/inventory-tables.js";
import { ITEM_KINDS, isItem } from "../kernel/kinds.js";
import type { Kernel } from "../kernel/pipeline.js";
import { makeChange } from "../kernel/pipeline.js";
import type { Reader } from "../kernel/reader.js";
import { readPlant } from "../kernel/tool.js";
import type { Problem } from "../sheets/problems.js";
import { problemAt } from "../sheets/problems.js";
import { attach, type Prepared, prepareFile } from "../subjects/documents/attaching.js";
import { bytesOfFile, measure } from "../subjects/documents/blobs.js";
import { Names, recordsNamed } from "./plan/names.js";

const MOST_FILES = 20_000;
/** What systems and office programs leave in folders. */
const LITTER = /^(\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$)/i;

async function* filesIn(
  root: string,
  folders: string[] = [],
): AsyncGenerator<{ folders: string[]; name: string; isFile: boolean }> {
  const entries = await readdir(join(root, ...folders), { withFileTypes: true });
  for (const entry of entries.filter(({ name }) => !LITTER.test(name)).sort((a, b) => compareText(a.name, b.name))) {
    if (entry.isDirectory()) yield* filesIn(root, [...folders, entry.name]);
    else yield { folders, name: entry.name, isFile: entry.isFile() };
  }
}

/** The item that each folder is named after. Of namesakes, a machine on this site is taken. */
async function itemsNamed(reader: Reader, folders: string[], site: Entity | undefined, warnings: string[]) {
  const referenced = (await reader.rows("entities", "referenceKey", folders.map(fold))).filter(({ kind }) =>
    isItem(kind),
  );
  const byReference = groupBy(referenced, ({ reference }) => fold(reference ?? ""));
  const byName = groupBy(await recordsNamed(reader, ITEM_KINDS, folders), ({ name }) => fold(name));
  const items = new Map<string, Entity>();
  for (const folder of folders) {
    const all = byReference.get(fold(folder)) ?? byName.get(fold(folder)) ?? [];
    const [item, other] = all.length > 1 ? all.filter(({ siteId }) => siteId === site?.id) : all;
    if (item && !other) items.set(folder, item);
    else if (all.length > 1)
      warnings.push(
        `The folder ${quote(folder)} names ${all.length} items, so it is taken for none. Name it by a reference.`,
      );
  }
  return items;
}

export interface FolderImport {
  folder: string;
  site: string;
  dryRun?: boolean;
  skipInvalid?: boolean;
}

/** Attaches a folder's files as one change. Those already attached are not even parsed. */
export async function importFolder(kernel: Kernel, args: FolderImport, context: ToolContext) {
  const { progress } = context;
  const files: { folders: string[]; name: string }[] = [];
  const warnings: string[] = [];
  const errors: Problem[] = [];
  for await (const { isFile, ...file } of filesIn(args.folder)) {
    if (isFile) files.push(file);
    else warnings.push(`${quote(join(...file.folders, file.name))} is left out: it is a link, or not a plain file.`);
    if (files.length > MOST_FILES)
      throw new RangeError(`the folder has over ${MOST_FILES} files. Import its subfolders one by one`);
  }
  const read = <T>(query: (reader: Reader) => Promise<T>) => readPlant(kernel, context, query);
  const [site] = await read((reader) =>
    recordsNamed(reader, ["site"], [args.site]).then((named) =>
      named.length > 0 ? named : reader.rows("entities", "id", [args.site]),
    ),
  );
  const items = await read((reader) =>
    itemsNamed(reader, distinct(files.flatMap(({ folders }) => folders)), site, warnings),
  );

  const added: { owner: Entity | undefined; file: Prepared }[] = [];
  for (const [index, { folders, name: stored }] of files.entries()) {
    progress(`Reading file ${index + 1} of ${files.length}`);
    const [shown, path] = [join(...folders, stored), join(args.folder, ...folders, stored)];
    const name = clip(visibleText(stored).replace(/\s+/g, " "), LONGEST_LINE - 1);
    const owner = items.get(folders.findLast((folder) => items.has(folder)) ?? "");
    try {
      if ((await stat(path)).size > LARGEST_FILE_BYTES)
        throw new Error(`it is over ${LARGEST_FILE_BYTES / 1024 / 1024} MB`);
      const { contentHash } = await measure(bytesOfFile(path));
      const same = await read((reader) => reader.rows("documents", "contentHash", [contentHash]));
      if (same.some((document) => document.ownerId === (owner ?? site)?.id && document.name === name)) continue;
      const file = await prepareFile({ name, path });
      if (file.extracted.problem) warnings.push(`${quote(shown)} is kept. ${file.extracted.problem}`);
      added.push({ owner, file });
    } catch (error) {
      errors.push(
        problemAt(
          { row: index + 1, column: null, value: shown },
          "UNREADABLE_FILE",
          `cannot be attached: ${messageOf(error)}`,
        ),
      );
    }
  }

  const isRefused = errors.length > 0 && !args.skipInvalid && !args.dryRun;
  const options = { tool: "import_table", dryRun: args.dryRun, onlyIfChanged: true };
  return makeChange(kernel, context, options, async (work) => {
    const sites = await Names.of(work, "site", [args.site]);
    for (const [index, { owner, file }] of isRefused ? [] : added.entries()) {
      progress(`Storing file ${index + 1} of ${added.length}`);
      await attach(work, owner ?? sites.findOrDraft(args.site), file);
    }
    const created = work.edits.length;
    await work.insertAll("entities", sites.drafts);
    for (const tool of ["add_document", ...sites.drafts.map(() => "create_site")]) work.needs.add(tool);
    work.reasons.push("Import of a folder of documents");
    return {
      rows: files.length,
      created,
      updated: 0,
      unchanged: files.length - errors.length - (isRefused ? added.length : created),
      skipped: errors.length,
      alsoCreated: sites.drafts.length > 0 ? { sites: 1 } : {},
      mapping: Object.fromEntries([...items].map(([folder, { name }]) => [folder, name])),
      warnings,
      errors,
    };
  });
}
