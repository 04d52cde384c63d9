import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { openSqlite } from "../../dist/store/sqlite.js";
import { newFolder } from "../support/places.js";

test("a connection that read a table before a migration gives its new columns after it", async () => {
  const file = await openSqlite(join(newFolder(), "file.sqlite"));
  const run = (text) => file.write((db) => sql.raw(text).execute(db));
  const rows = () => file.read((db) => db.selectFrom("tokens").selectAll().execute());
  await run("create table tokens as select 1 as id");
  expect(await rows()).toEqual([{ id: 1 }]);
  await run("alter table tokens add column approval text default 'always'");
  expect(await rows()).toEqual([{ id: 1, approval: "always" }]);
  await file.close();
});
