import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { QUIET_ENV } from "../load.js";
import { alternating, rounded, sized } from "../support.js";

const moduleUrl = (path) => JSON.stringify(new URL(path, import.meta.url).href);

/** In a process of its own, as a worker is, so that its memory can be told. */
const TWO_PAGES = `
  const { App } = await import(${moduleUrl("../../dist/app.js")});
  const { operatorOf, timed } = await import(${moduleUrl("../support.js")});
  const call = operatorOf(await App.open(JSON.parse(process.env.PLACE)));
  const pageMs = (page) => timed(() => call("check_inventory", { check: "duplicates", page }));
  console.log(JSON.stringify({ first: await pageMs(1), next: await pageMs(2), megabytes: process.resourceUsage().maxRSS / 1024 }));
  process.exit();`;

export async function duplicatesAtScale(small, large) {
  const last = new Map();
  const firstPageOf = (plant) => async () => {
    const { home, database } = plant;
    rmSync(join(home, "cache"), { recursive: true, force: true });
    const env = { ...QUIET_ENV, PLACE: JSON.stringify({ home, database }) };
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", TWO_PAGES], {
      env,
    });
    last.set(plant, JSON.parse(stdout));
    return last.get(plant).first;
  };
  const times = await alternating({ small: firstPageOf(small), large: firstPageOf(large) }, sized(3, 1));
  const { next, megabytes } = last.get(large);
  console.log(`Duplicates among ${large.parts} parts take ${rounded(times.large)} ms, which is ${rounded(times.large / times.small)} times those among ${small.parts} (target: 15), and
${rounded(megabytes)} MB (target: 1,000). The next page takes ${rounded(next)} ms.`);
}
