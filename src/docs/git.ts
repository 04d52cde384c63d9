import { execFile } from "node:child_process";
import { dirname, sep } from "node:path";
import { promisify } from "node:util";

/** Git refuses a repository that another user owns unless it is named as safe, and any parent may be its top. */
function trusting(folder: string): string[] {
  const parent = dirname(folder);
  return ["-c", `safe.directory=${folder.replaceAll(sep, "/")}`, ...(parent === folder ? [] : trusting(parent))];
}

/** The last commit of the repository that holds `folder`. All null outside one, or without git. */
export async function corpusVersion(folder: string) {
  // Its settings are then another user's, so nothing may run a program that they name: no signatures, no fetching.
  const log = ["--no-pager", "log", "-1", "--no-show-signature", "--no-mailmap", "--format=%H%n%cI%n%s"];
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  // Not `cwd`, where Windows would look for a git.exe first.
  const { stdout } = await promisify(execFile)("git", ["-C", folder, ...trusting(folder), ...log], {
    env,
    timeout: 5000,
  }).catch(() => ({ stdout: "" }));
  const [ref, date, message] = stdout.split("\n");
  return { ref: ref || null, ref_date: date || null, ref_message: message || null };
}
