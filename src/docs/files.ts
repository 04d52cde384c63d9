import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import type { Budget } from "../core/budget.js";
import { systemCodeOf, ToolError } from "../core/errors.js";
import { compareText } from "../core/text.js";
import { invalidPath, isExcluded, isMarkdown, realFile } from "./path-guard.js";

const LARGEST_FILE = 10 * 1024 * 1024;

export interface DocFile {
  path: string;
  signature: string;
  size: number;
}

export interface Skipped {
  path: string;
  reason: string;
}

const signatureOf = ({ size, mtimeMs, ctimeMs }: Stats) => `${size} ${mtimeMs} ${ctimeMs}`;

function unfit(stats: Stats): string | undefined {
  if (!stats.isFile()) return "it is not a regular file.";
  return stats.size > LARGEST_FILE ? "it is larger than 10 MB. Split it into several pages." : undefined;
}

/** Every page that the guard lets through, by path. Linked folders are not entered: they loop, or repeat pages. */
export function scanFolder(root: string, budget?: Budget): { files: DocFile[]; skipped: Skipped[] } {
  const files = new Map<string, DocFile>();
  const skipped: Skipped[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of entriesOf(root, folder, skipped)) {
      budget?.spend(2);
      const onDisk = folder + entry.name;
      const path = onDisk.normalize();
      if (isExcluded(path)) continue;
      if (entry.isDirectory()) folders.push(`${onDisk}/`);
      else if (isMarkdown(path)) {
        const found = inspect(root, onDisk, entry.isSymbolicLink());
        if (typeof found === "string") skipped.push({ path, reason: found });
        else if (path === onDisk || !files.has(path))
          files.set(path, { path, signature: signatureOf(found), size: found.size });
      }
    }
  }
  return { files: [...files.values()].sort((a, b) => compareText(a.path, b.path)), skipped };
}

function entriesOf(root: string, folder: string, skipped: Skipped[]) {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true });
  } catch (error) {
    if (folder === "")
      throw new ToolError("UNAVAILABLE", "The project's folder cannot be read: is it still there?", { cause: error });
    skipped.push({ path: folder, reason: `it cannot be read (${systemCodeOf(error)}).` });
    return [];
  }
}

/** Gives the file's facts, or why it is not served. */
function inspect(root: string, path: string, mayBeLinked: boolean): Stats | string {
  if (path.includes("\\")) return "its name holds a backslash.";
  const file = mayBeLinked ? realFile(root, path) : join(root, path);
  if (!file) return "it is a link that is broken, or leads to something that is not served.";
  try {
    const stats = statSync(file);
    return unfit(stats) ?? stats;
  } catch (error) {
    return `it cannot be read (${systemCodeOf(error)}).`;
  }
}

/** The file's present signature, or undefined when it is no longer served. */
export function presentSignature(root: string, path: string): string | undefined {
  const found = inspect(root, path, true);
  return typeof found === "string" ? undefined : signatureOf(found);
}

/** Takes a clean path. Undefined when there is no such page. */
export function readDocFile(
  root: string,
  path: string,
  budget?: Budget,
): { bytes: Buffer; modified: Date } | undefined {
  const file = realFile(root, path);
  if (!file) return undefined;
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const handle = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const stats = fstatSync(handle);
    const problem = unfit(stats);
    if (problem) throw invalidPath(path, problem);
    budget?.spendOnText(stats.size);
    return { bytes: readFileSync(handle), modified: stats.mtime };
  } finally {
    closeSync(handle);
  }
}
