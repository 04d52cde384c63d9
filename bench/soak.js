// Usage: .ci/with-postgres npm run bench:soak -- [SECONDS]. It kills that PostgreSQL, and fails if anything is wrong after.
import { App } from "../dist/app.js";
import { groupBy } from "../dist/core/lists.js";
import { problemsOf } from "./soak/checks.js";
import { soak } from "./soak/running.js";
import { machine, onPostgres, postgresSchema, scratchFolder, sized } from "./support.js";

if (!process.env.MILLWRIGHT_TEST_PG_CTL) throw new Error("Run it as: .ci/with-postgres npm run bench:soak");

const seconds = Number(process.argv[2] ?? sized(600, 30));
const schema = `soak_${process.pid}`;
const place = { home: scratchFolder(), database: await postgresSchema(schema) };
const app = await App.open({ ...place, embeddings: "off" });
const { answers, checkpoint, kills, retries } = await soak(app, place, { seconds, killEveryMs: 5000 });
const problems = await problemsOf(app, answers, checkpoint);
await app.close();
await onPostgres(`drop schema ${schema} cascade`);

const counts = [...groupBy(answers, ({ tool }) => tool)].map(([tool, some]) => ({
  tool,
  answers: some.length,
  changes: some.filter(({ changeId }) => changeId).length,
  refused: some.filter(({ refusal }) => refusal).length,
}));
console.log(`${seconds} s, with ${kills.servers} kills of a server and ${kills.postgres} of PostgreSQL. ${machine()}.`);
console.table(counts);
console.log(`${retries} attempts were sent again. Problems: ${problems.length}.`);
for (const problem of problems.slice(0, 50)) console.log(problem);
process.exit(problems.length > 0 ? 1 : 0);
