// Every option of an import, through the tool, the upload route and the command line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { IMPORT_OPTIONS } from "../../../dist/inventory/sheets/options.js";
import { bearer } from "../../support/clients.js";
import { xlsxOf } from "../../support/office-files.js";
import { newFolder } from "../../support/places.js";
import { openServer } from "../../support/plant.js";
import { run } from "../../support/program.js";

const server = await openServer();
const agent = await server.connect();
const headers = bearer(await server.token());

const flagOf = (option) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const fileNameOf = (content) => (content[0] === 0x50 && content[1] === 0x4b ? "table.xlsx" : "table.csv");

function commandOf(content, options) {
  const name = fileNameOf(content);
  const flags = Object.entries(options).flatMap(([option, value]) => {
    if (option === "map") return Object.entries(value).flatMap((pair) => ["--map", pair.join("=")]);
    return value === true ? flagOf(option) : [flagOf(option), value];
  });
  return ["import", join(newFolder({ [name]: content }), name), ...flags];
}

const WAYS = {
  tool: async (csv, options) => (await server.post("/api/tools/import_table", { csv, ...options }, headers)).body,
  async upload(content, options) {
    const body = new FormData();
    body.append("file", new Blob([content]), fileNameOf(content));
    for (const [name, value] of Object.entries(options))
      body.append(name, typeof value === "string" ? value : JSON.stringify(value));
    return (await server.fetch("/api/import", { method: "POST", body, headers })).json();
  },
  command: async (content, options) =>
    JSON.parse((await run(server.place, [...commandOf(content, options), "--json"])).stdout),
};

const printed = (content, options) => run(server.place, commandOf(content, { as: "pieces", ...options }));

describe.each(Object.keys(WAYS))("by the %s", (way) => {
  const load = (content, options) => WAYS[way](content, { as: "pieces", ...options });
  const rowsOf = async (content, options) => (await load(content, { ...options, dryRun: true })).sample.rows;

  test("range, map, decimal, site and createModelTypes", async () => {
    const csv = 'Name,Cost,Stock,Model type\nBolt,"1,250",4,Fastener\nNut,2,1,Fastener';
    const options = { range: "A1:D2", map: { $B: "prix" }, decimal: "point", site: "East", createModelTypes: true };
    const reply = await load(csv, { ...options, dryRun: true });
    expect(reply).toMatchObject({ changeId: null, errors: [], alsoCreated: { sites: 1, "model types": 1 } });
    expect(reply.sample.rows).toMatchObject([{ name: "Bolt", prix: "1250.00" }]);
  });

  test("machine and skipInvalid", async () => {
    const [csv, machine] = ["Name,Quantity\nBelt,2\nChain,many", `Press of the ${way}`];
    const options = { as: "bom", machine, site: "West" };
    expect(await load(csv, options)).toMatchObject({ changeId: null });
    expect(await load(csv, { ...options, skipInvalid: true })).toMatchObject({ skipped: 1, lines: { created: 1 } });
    expect(JSON.stringify(await agent.call("get_bom", { itemId: machine }))).toContain("Belt");
  });

  test("keepNewer", async () => {
    const { id } = await agent.call("create_piece", { name: `Shim of the ${way}`, prix: "1" });
    const csv = await (await server.fetch("/api/export?as=pieces&format=csv", { headers })).text();
    await agent.call("update_piece", { pieceId: id, prix: "2" });
    expect(await load(csv, { dryRun: true })).toMatchObject({ updated: 1 });
    expect(await load(csv, { keepNewer: true })).toMatchObject({ updated: 0, errors: [] });
  });

  test("sheet and encoding, which text has no use for", async () => {
    const csv = "Name\nÉcrou";
    const workbook = await xlsxOf({ One: [["Name"], ["Bolt"]], Two: [["Name"], ["Écrou"]] });
    const [sheets, latin] = way === "tool" ? [csv, csv] : [workbook, Buffer.from(csv, "latin1")];
    expect(await rowsOf(sheets, { sheet: "Two" })).toMatchObject([{ name: "Écrou" }]);
    expect(await rowsOf(latin, { encoding: "windows-1252" })).toMatchObject([{ name: "Écrou" }]);
  });

  test("a refusal names its problem and its option", async () => {
    expect(await load("Name\nBelt", { as: "bom" })).toMatchObject({ problem: "WHICH_MACHINE", option: "machine" });
  });
});

test("an upload's options stay text, though they read as numbers", async () => {
  const workbook = await xlsxOf({ 2024: [["Name"], ["Lathe"]], 2025: [["Name"], ["Drill"]] });
  const reply = await WAYS.upload(workbook, { as: "machines", sheet: "2025", site: "12", keepNewer: false });
  expect(reply).toMatchObject({ records: [{ name: "Drill" }], alsoCreated: { sites: 1 } });
});

describe("the command line", () => {
  test("words options as its flags, and leaves a user's backticks alone", async () => {
    const { stdout } = await printed('Name,Price,`sheet`\nBolt,"1,250",x', {});
    expect(stdout).toMatch(/Warning: Column "`sheet`" is left out.* with --map/);
    expect(stdout).toMatch(/Error: row 2.*Set --decimal/);
    expect((await printed("Name\nBelt", { as: "bom" })).stderr).toMatch(/is for, with --machine/);
  });

  test("shows a dry run's first rows, and what its updates change", async () => {
    await agent.call("create_piece", { name: "Pin", reference: "PN-1", prix: "3" });
    const { stdout } = await printed('Name;Reference;Price\nPin;PN-1;"1 204,5"', { dryRun: true });
    expect(stdout).toMatch(/Row 2: .*name "Pin".*prix "1204.50"/);
    expect(stdout).toContain('  Pin\n    prix: "3.00" -> "1204.50"');
  });

  test("has a flag for every option", async () => {
    const { stdout } = await run(server.place, ["import", "--help"]);
    expect(IMPORT_OPTIONS.map(flagOf).filter((flag) => !stdout.includes(`  ${flag} `))).toEqual([]);
  });
});

test("no message of the inventory names a flag, or an option that the front ends cannot word", () => {
  const root = fileURLToPath(new URL("../../../src/inventory", import.meta.url));
  const sources = readdirSync(root, { recursive: true }).filter((path) => path.endsWith(".ts"));
  const found = (paths, pattern) =>
    paths.flatMap((path) => [...readFileSync(join(root, path), "utf8").matchAll(pattern)].map(([, name]) => name));
  expect(found(sources, /(?<![\w-])(--[a-z][a-z-]+)/g)).toEqual([]);
  const named = found(
    sources.filter((path) => /^(import|sheets)\b/.test(path)),
    /\\`(\w+)\\`/g,
  );
  expect(named).toContain("range");
  expect(named.filter((name) => !IMPORT_OPTIONS.includes(name))).toEqual([]);
});
