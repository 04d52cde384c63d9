import { existsSync, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { ToolError } from "../core/errors.js";
import { quote } from "../core/text.js";

export const isMarkdown = (name: string) => /\.(md|mdx|markdown)$/i.test(name);

/** Takes a path from the root, with forward slashes. Case is ignored, as some file systems ignore it. */
export const isExcluded = (path: string) =>
  /(^|\/)(scratch\.md$|(\.git|node_modules|inputs\/legacy)(\/|$))/i.test(path);

export const invalidPath = (path: string, problem: string) =>
  new ToolError("INVALID_PATH", `Invalid path ${quote(path)}: ${problem}`);

function objection(path: string): string | undefined {
  if (path === ".." || path.startsWith("../") || isAbsolute(path)) return "it leaves the project's folder.";
  if (isExcluded(path)) return "scratch.md, inputs/legacy/, .git and node_modules are not served.";
  return isMarkdown(path) ? undefined : "only Markdown files are served.";
}

/** The lexical steps, which do not touch the disk. Gives the path from the root. */
export function cleanPath(asked: string): string {
  if (asked.includes("\0")) throw invalidPath(asked, "it holds a NUL character.");
  const path = posix.normalize(asked.replaceAll("\\", "/").replace(/^\/+/, ""));
  const problem = objection(path);
  if (problem) throw invalidPath(asked, problem);
  return path;
}

/** An accented name can be stored composed or decomposed, and each folder on the way has its own spelling. */
function spelledAsOnDisk(root: string, path: string): string {
  return path.split("/").reduce((folder, name) => {
    if (existsSync(join(folder, name))) return join(folder, name);
    return join(folder, readdirSync(folder).find((entry) => entry.normalize() === name.normalize()) ?? name);
  }, root);
}

/**
 * Gives the real file behind a clean path, or undefined. A link to somewhere forbidden is answered like a missing
 * file, so that nothing is learnt about what lies there.
 */
export function realFile(root: string, path: string): string | undefined {
  try {
    const real = realpathSync.native(spelledAsOnDisk(root, path));
    return objection(relative(realpathSync.native(root), real).replaceAll(sep, "/")) ? undefined : real;
  } catch {
    return undefined;
  }
}
