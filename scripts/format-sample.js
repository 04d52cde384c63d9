// Writes test/formats/N, once, when format N is about to be released. Usage: node scripts/format-sample.js N
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { sql } from "kysely";
import { backUp } from "../dist/operations/backup.js";
import { cleanUp, newFolder, newPlace } from "../test/support/places.js";
import { everyAnswer, everyRow, fillPlant, openPublicServer } from "../test/support/whole-plant.js";

process.env.MILLWRIGHT_EMBEDDINGS = "off";
const folder = new URL(`../test/formats/${process.argv[2]}/`, import.meta.url);
mkdirSync(folder);

const server = await openPublicServer(await newPlace({ postgres: false }));
const secrets = await fillPlant(server);
const { store } = server.app;
await store.access.write((db) => db.updateTable("projects").set({ root: "/srv/manuals" }).execute());
const answers = await everyAnswer(server);
const counts = Object.fromEntries(Object.entries(await everyRow(server)).map(([table, rows]) => [table, rows.length]));

const drafts = newFolder();
await backUp(server.app.home, join(drafts, "backup.sqlite"), () => {});
for (const part of ["records", "access", "calls"])
  await store[part].read((db) => sql`vacuum into ${join(drafts, `${part}.sqlite`)}`.execute(db));
const expected = { at: new Date().toISOString(), secrets, counts, audit: await server.audit(), answers };
writeFileSync(join(drafts, "expected.json"), JSON.stringify(expected));
for (const name of ["records.sqlite", "access.sqlite", "calls.sqlite", "backup.sqlite", "expected.json"])
  writeFileSync(new URL(`${name}.gz`, folder), gzipSync(readFileSync(join(drafts, name))));
await cleanUp();
