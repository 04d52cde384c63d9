import { sql } from "kysely";
import { expect, test } from "vitest";
import { problemsOf } from "../../bench/soak/checks.js";
import { soak } from "../../bench/soak/running.js";
import { placeOn } from "../support/faults.js";
import { openServer } from "../support/plant.js";

test("a short soak loses nothing, and each of its checks tells when something is lost", async () => {
  const place = await placeOn("PostgreSQL");
  const { app } = await openServer({ place });
  const { answers, checkpoint, kills, retries } = await soak(app, place, { seconds: 20, killEveryMs: 2000 });
  expect(Math.min(kills.servers, kills.postgres, retries)).toBeGreaterThan(0);
  expect(await problemsOf(app, answers, checkpoint)).toEqual([]);

  const { changeId, tag } = answers.find((answer) => answer.changeId && answer.leaves?.movements);
  await app.store.records.write(async (db) => {
    await sql`delete from movements where note = ${tag}`.execute(db);
    await sql`delete from changes where id = ${changeId}`.execute(db);
    await sql`update stock set quantity = '77777' where id = (select min(id) from stock)`.execute(db);
  });
  await app.store.calls.write((db) => sql`delete from audit where "changeId" = ${changeId}`.execute(db));
  const withoutRepairs = answers.map((answer) =>
    answer.tool === "log_intervention" ? { ...answer, changeId: undefined, refusal: "CONFLICT" } : answer,
  );
  const problems = (await problemsOf(app, withoutRepairs, checkpoint)).join("\n");
  for (const words of [
    "is lost",
    "never acknowledged",
    "refused every time",
    "not in the audit",
    "left 0 movements",
    "off its movements",
    "chain of the audit",
    "chain of the changes",
  ])
    expect(problems).toContain(words);
});
