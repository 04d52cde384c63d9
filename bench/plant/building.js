// Grows a plant year by year, through its own tools, in a database that it shares with two other tenants.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addProject } from "../../dist/access/projects.js";
import { addTenant } from "../../dist/access/tenants.js";
import { App } from "../../dist/app.js";
import { chunks } from "../../dist/core/lists.js";
import { transfer } from "../../dist/operations/transfer.js";
import { openStore } from "../../dist/store/store.js";
import { onPostgres, operatorOf, postgresSchema, writeFile } from "../support.js";
import { diceOf, FAULT_CODES, machineAt, partAt, randomAt } from "./parts.js";

const YEARS = 10;
const YEAR_MS = 365 * 86_400_000;
export const PARTS_A_MACHINE = 200;
const PARTS_A_PAGE = 1000;
const PARTS_A_WITHDRAWAL = 20;
const REPAIRS_A_MACHINE_YEAR = 20;
const MACHINES_A_MANUAL = 25;
/** The other tenants have a tenth as much each, from their own stretch of the catalogue. */
const TENANTS = [
  { name: "default", share: 1, firstIndex: 0 },
  { name: "second", share: 0.1, firstIndex: 3_000_000 },
  { name: "third", share: 0.1, firstIndex: 6_000_000 },
];

const range = (from, to) =>
  Array.from({ length: Math.ceil(to) - Math.ceil(from) }, (_, step) => Math.ceil(from) + step);

/** One part in a hundred is a consumable. */
export const isProduct = (index) => index % 100 === 99;

async function importRows(call, as, header, rows) {
  for (const some of chunks(rows, 50_000)) {
    const csv = [header, ...some.map((cells) => cells.join(";"))].join("\n");
    const { errors } = await call("import_table", { as, csv, decimal: "point", createModelTypes: true });
    if (errors.length > 0) throw new Error(JSON.stringify(errors[0]));
  }
}

async function addParts(call, indexes) {
  const header = "Name;Reference;Price;Supplier;Site;Bin;Stock;Minimum;Model type;field:Pression";
  const rowOf = (index) => {
    const { name, reference, price, supplier, site, bin, stock, minimum, modelType, pressure } = partAt(index);
    return [name, reference, price, supplier, site, bin, stock, minimum, isProduct(index) ? "" : modelType, pressure];
  };
  await importRows(call, "pieces", header, indexes.filter((index) => !isProduct(index)).map(rowOf));
  await importRows(call, "products", header, indexes.filter(isProduct).map(rowOf));
}

async function inBatches(call, steps) {
  for (const some of chunks(steps, 500))
    await call("apply_changes", { steps: some.map(([tool, args]) => ({ tool, arguments: args })) });
}

/** Each has 5 assemblies of 8 parts, a routine, a comment, and the manual of its model. */
async function addMachines(call, machines, anyPart, { below }) {
  const lines = machines.flatMap(({ name, site, assemblies }) =>
    assemblies.flatMap((reference) => [
      [name, site, 1, `Ensemble ${anyPart().name}`, reference, 1],
      ...range(0, 8).map(() => [name, site, 2, "", anyPart().reference, 1 + below(4)]),
    ]),
  );
  await importRows(call, "bom", "Machine;Site;Level;Name;Reference;Quantity", lines);
  const upkeepOf = ({ name }) => [
    [
      "set_routine",
      { machineId: name, name: "Révision", everyDays: 365, parts: [{ itemId: anyPart().reference, quantity: 1 }] },
    ],
    ["create_comment", { entityId: name, content: `À surveiller : ${anyPart().name}` }],
  ];
  await inBatches(call, machines.flatMap(upkeepOf));
  for (const some of chunks(machines, MACHINES_A_MANUAL)) {
    const [entityId, ...alsoEntityIds] = some.map(({ name }) => name);
    const text = FAULT_CODES.map((code) => `## ${code}\n\nContrôler ${anyPart().name}.`).join("\n\n");
    const { id } = await call("add_document", { entityId, name: `Notice ${entityId}`, text });
    await call("update_document", { documentId: id, alsoEntityIds });
  }
}

/** The repairs of the last `years`, and a withdrawal for one new part in twenty. */
async function addUse(call, { machines, newParts, years }, anyPart, { anyOf, below }) {
  const repairsOf = ({ name }) =>
    range(0, REPAIRS_A_MACHINE_YEAR * years).map(() => [
      name,
      new Date(Date.now() - below(years * YEAR_MS)).toISOString(),
      anyOf(["breakdown", "preventive"]),
      `${anyOf(FAULT_CODES)} ${anyPart().name} usé, remplacé et essayé`,
      below(300),
      `${below(900)}.50`,
    ]);
  await importRows(
    call,
    "interventions",
    "machine;at;kind;text;downtime (min);parts cost",
    machines.flatMap(repairsOf),
  );
  const taken = newParts.filter((index) => index % PARTS_A_WITHDRAWAL === 0).map(partAt);
  const withdrawal = ({ reference, site }) => [
    "adjust_stock",
    { itemId: reference, siteId: site, delta: -1, machineId: anyOf(machines).name },
  ];
  await inBatches(call, taken.map(withdrawal));
}

async function growTenant(call, { share, firstIndex }, parts, step, steps) {
  const [before, after] = [step, step + 1].map((done) => (parts * share * done) / steps);
  const dice = diceOf(randomAt(firstIndex + step));
  const anyPart = () => partAt(firstIndex + dice.below(after));
  const newParts = range(firstIndex + before, firstIndex + after);
  const machinesFrom = (count) => range(count / PARTS_A_MACHINE, after / PARTS_A_MACHINE).map(machineAt);
  await addParts(call, newParts);
  await addMachines(call, machinesFrom(before), anyPart, dice);
  await addUse(call, { machines: machinesFrom(0), newParts, years: YEARS / steps }, anyPart, dice);
}

async function addProcedures(app, parts) {
  const folder = join(app.home, "procedures");
  for (const page of range(0, parts / PARTS_A_PAGE)) {
    const sections = range(0, 8).map((place) => partAt(page * PARTS_A_PAGE + place));
    const text = sections.map(({ name, reference }) => `## ${name}\n\nConsigner, déposer ${reference}, puis remonter.`);
    writeFile(join(folder, `${page % 10}/${page}.md`), [`# Procédure ${page}`, ...text].join("\n\n"));
  }
  await addProject(app.store.access, app.tenant.id, "procedures", folder);
}

/** The ten years pass in so many `steps`, with the clock set back to each. */
async function build(home, parts, steps) {
  const app = await App.open({ home, embeddings: "off" });
  const tenantIds = [app.tenant.id];
  for (const { name } of TENANTS.slice(1)) tenantIds.push((await addTenant(app.store.access, name)).id);
  const { now } = Date;
  try {
    for (const step of range(0, steps)) {
      if (steps > 1) console.error(`The plant of ${parts} parts: step ${step + 1} of ${steps}`);
      Date.now = () => now() - ((steps - 1 - step) * YEARS * YEAR_MS) / steps;
      for (const [place, tenant] of TENANTS.entries())
        await growTenant(operatorOf(app, tenantIds[place]), tenant, parts, step, steps);
    }
  } finally {
    Date.now = now;
  }
  await addProcedures(app, parts);
  await app.close();
}

async function copyToPostgres(home, database) {
  const [source, target] = [await openStore(home), await openStore(home, database)];
  const isThere = await target.records.read((db) => db.selectFrom("entities").select("id").limit(1).executeTakeFirst());
  if (!isThere) {
    await transfer(source, target, () => {});
    // What autovacuum would soon do, and would otherwise do in the middle of a measurement.
    await onPostgres("vacuum analyze");
  }
  await Promise.all([source.close(), target.close()]);
}

/** A plant that `folder` already holds is used again. With PostgreSQL, it is copied there. */
export async function plantIn(folder, parts, { steps = YEARS } = {}) {
  const schema = `bench_${parts}`;
  const home = join(folder, schema);
  if (!existsSync(join(home, "procedures"))) {
    rmSync(home, { recursive: true, force: true });
    await build(home, parts, steps);
  }
  const database = await postgresSchema(schema);
  if (database) await copyToPostgres(home, database);
  return { home, database, schema, parts };
}
