// The main benchmarks at their quick size. With PostgreSQL, as from .ci/with-postgres, the plants are there and the soak runs.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const BENCHMARKS = ["calls", "startup", "plant", ...(process.env.MILLWRIGHT_TEST_PG_CTL ? ["soak"] : [])];

for (const name of BENCHMARKS) {
  const file = fileURLToPath(new URL(`${name}.js`, import.meta.url));
  execFileSync(process.execPath, [file], { env: { ...process.env, QUICK: "1" }, stdio: "inherit" });
}
