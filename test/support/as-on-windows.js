// Preloaded on Linux. As Windows does, it refuses to rename or remove what a process has open, and it logs each attempt.
import { appendFileSync, promises, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";

/** A process may end, or close a file, while it is looked at. */
function unlessGone(look) {
  try {
    return look();
  } catch {
    return [];
  }
}

const groupOf = (pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ")[2];

const filesOf = (pid) =>
  readdirSync(`/proc/${pid}/fd`).flatMap((handle) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${handle}`)));

/** The group holds the test and all that it started, orphans included. */
function openUnder(path) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => unlessGone(() => (groupOf(pid) === groupOf("self") ? filesOf(pid) : [])))
    .filter((file) => file === path || file.startsWith(`${path}/`));
}

for (const action of ["rename", "rm"]) {
  const real = promises[action];
  promises[action] = async (path, ...rest) => {
    const open = openUnder(resolve(path));
    appendFileSync(process.env.MILLWRIGHT_TEST_ATTEMPTS, `${JSON.stringify({ action, path, open })}\n`);
    if (open.length > 0) throw Object.assign(new Error(`EBUSY: resource busy or locked, ${path}`), { code: "EBUSY" });
    return real(path, ...rest);
  };
}
syncBuiltinESMExports();
