import { describe, expect, test } from "vitest";
import { localOperator } from "../../../dist/core/caller.js";
import { newFolder, newPlace } from "../../support/places.js";
import { openServer } from "../../support/plant.js";
import { run, runJson } from "../../support/program.js";

const server = await openServer();

const MACHINES = `Name,Reference,Site,Hall,Line
Mixer,MIX-20,Évry,Bât. A,Line 1
Mixer,MIX-201,Évry,Bât. A,Line 2
Mixer,MIX-301,Brest,Bât. A,Line 2
Mixer drive,MIX-201-D,Évry,Bât. A,Line 2
Oven,OV-1,Brest,Bât. A,Line 2
Sealer,SE-1,Évry,Bât. B,Line 1
Boiler,BO-1,Évry,,
Étuve,2019,Évry,Bât. B,
Packing,PK-1,Brest,Packing,`;

async function newPlant() {
  const plant = await server.newPlant();
  await plant.call("import_table", { as: "machines", csv: MACHINES, map: { Hall: "place", Line: "place" } });
  const csv = "Name,Reference\nBearing,6205-2RS\nScrew,A4\nWasher,01\nLabel,PLAN\nSeal,S-1\nSeal,S-2";
  await plant.call("import_table", { as: "pieces", csv });
  await plant.call("add_machine_links", { machineId: "OV-1", links: [{ entityId: "A4" }] });
  async function load(paths, args) {
    const folder = newFolder(Object.fromEntries(paths.map((path) => [path, "Grease it weekly."])));
    const caller = localOperator(plant.tenantId);
    const { data, error } = await server.app.gate.callUnlisted({ caller }, "import_folder", { folder, ...args });
    if (error) throw error;
    return data;
  }
  return { ...plant, load };
}

const ownerOf = ({ attachedTo: { reference, path, name } }) => reference ?? path ?? name;

// Drawings are not parsed, which keeps these cases quick. Each has a warning that says so.
const aboutPlaces = (warnings) => warnings.filter((warning) => !warning.includes(" is kept. "));

describe("a file's path", async () => {
  const { load } = await newPlant();
  const place = async (path, site) => {
    const { files, warnings } = await load([path], { site, dryRun: true });
    return { owner: ownerOf(files[0]), by: files[0].by, warnings: aboutPlaces(warnings) };
  };

  test.each([
    ["Évry/Line 2/Mixer/a.dwg", "Brest", "MIX-201", "name"],
    ["Évry/Bât. A/Line 1/Mixer/Electrical/a.dwg", undefined, "MIX-20", "name"],
    ["Archive/Brest/Machines/Mixer/a.dwg", undefined, "MIX-301", "name"],
    ["Line 2/Mixer/a.dwg", "Évry", "MIX-201", "name"],
    ["Mixer/a.dwg", "Évry / Bât. A / Line 1", "MIX-20", "name"],
    ["Mixer/Brest/a.dwg", undefined, "MIX-301", "name"],
    ["Line 2/Brest/a.dwg", undefined, "Brest / Bât. A / Line 2", "place"],
    ["Évry/Line 1/Sealer/a.dwg", undefined, "SE-1", "name"],
    ["Évry/Line 2/Boiler/a.dwg", undefined, "BO-1", "name"],
    ["Oven/a.dwg", undefined, "OV-1", "name"],
    ["Oven/a.dwg", "A new site", "OV-1", "name"],
    ["ÉVRY/bat b/ÉTUVE/a.dwg".normalize("NFD"), "Brest", "2019", "name"],
    ["02 - Usine de Brest/Mixer/a.dwg", "Évry", "MIX-301", "name"],
    ["MIX-201 Mixer/a.dwg", "Évry", "MIX-201", "reference"],
    ["mix-201_manual.dwg", "Évry", "MIX-201", "reference"],
    ["MIX-20.dwg", "Évry", "MIX-20", "reference"],
    ["MIX-201-D wiring.dwg", "Évry", "MIX-201-D", "reference"],
    ["MIX-201-DRAFT.dwg", "Évry", "MIX-201", "reference"],
    ["Évry/MIX-201/6205-2RS sheet.dwg", undefined, "6205-2RS", "reference"],
    ["Évry/MIX-201/Bearing/a.dwg", undefined, "6205-2RS", "name"],
    ["Brest/Oven/Screw/a.dwg", undefined, "A4", "name"],
    ["Évry/2024/Sealer/a.dwg", undefined, "SE-1", "name"],
    ["Scans/Line 2/Oven/a.dwg", "Brest", "OV-1", "name"],
    ["SE-1-2024 audit.dwg", "Évry", "SE-1", "reference"],
    ["Évry/Line 2/Safety/a.dwg", "Brest", "Évry / Bât. A / Line 2", "place"],
    ["Évry/a.dwg", "Brest", "Évry", "place"],
    ["General/a.dwg", "Brest", "Brest", "default"],
  ])("%s, from %s, goes to %s with no warning", async (path, site, owner, by) => {
    expect(await place(path, site)).toEqual({ owner, by, warnings: [] });
  });

  test.each([
    "MIX-2015.dwg",
    "MIX-20é.dwg".normalize("NFD"),
    "About MIX-20.dwg",
    "Boiler.dwg",
    "Boiler room/a.dwg",
    "2019 audit.dwg",
    "01 Drawings/a.dwg",
    "A4 poster.dwg",
    "Plan of the yard.dwg",
    "Brest trip/a.dwg",
    "Notes/Brest.dwg",
  ])("%s names nothing", async (path) => {
    expect(await place(path, "Évry")).toEqual({ owner: "Évry", by: "default", warnings: [] });
  });

  test.each([
    ["Évry/Mixer/a.dwg", undefined, "Évry", /could be the machine "Mixer".* or the machine "Mixer"/],
    ["Évry/Line 1/a.dwg", undefined, "Évry", /could be the site "Évry \/ Bât. A \/ Line 1" or "Évry \/ Bât. B/],
    ["Line 2/a.dwg", "A new site", "A new site", /could be the site/],
    ["Évry/BO-1/Seal/a.dwg", undefined, "BO-1", /could be the piece "Seal"/],
    ["Évry/Oven/a.dwg", "Brest", "Évry", /OV-1.* at "Brest .*outside "Évry", so that name is not followed/],
    ["Évry/OV-1_manual.dwg", undefined, "Évry", /^The file .*outside "Évry"/],
    ["Évry/Bât. B/MIX-201-D.dwg", undefined, "Évry / Bât. B", /outside "Évry \/ Bât. B"/],
    ["Oven/a.dwg", "Évry", "Évry", /that name is not followed/],
    ["OV-1/a.dwg", "Évry", "OV-1", /outside "Évry". Its reference is followed/],
    ["Brest/From/Évry/Mixer/a.dwg", undefined, "Brest", /names the site "Évry" inside "Brest"/],
    ["Évry/BO-1/SE-1 manual.dwg", undefined, "SE-1", /though it is in a folder of the machine "Boiler"/],
    ["Brest/Oven/Bearing/a.dwg", undefined, "OV-1", /which the machine "Oven".* does not hold/],
    ["Évry/Line 7/Sealer/a.dwg", undefined, "SE-1", /"Évry\/Line 7" names no known site/],
    ["Rennes/Bât. B/Sealer/a.dwg", undefined, "SE-1", /"Rennes" names no known site/],
    ["SE-1-B manual.dwg", "Évry", "SE-1", /though "-b" follows that reference/],
    ["SE-1.2.dwg", "Évry", "SE-1", /though ".2" follows that reference/],
    ["Brest/Packing/a.dwg", undefined, "Brest / Packing", /names a site, and also the machine "Packing"/],
  ])("%s, from %s, goes to %s with a warning", async (path, site, owner, warning) => {
    expect(await place(path, site)).toMatchObject({ owner, warnings: [expect.stringMatching(warning)] });
  });

  test("a doubt about a folder is said once", async () => {
    const { warnings } = await load(["Évry/Mixer/a.dwg", "Évry/Mixer/old/b.dwg"], { dryRun: true });
    expect(aboutPlaces(warnings)).toHaveLength(1);
  });

  test("a site that has namesakes is asked for by its path", async () => {
    await expect(load(["a.dwg"], { site: "Line 2" })).rejects.toMatchObject({
      details: { problem: "WHICH_SITE", option: "site" },
    });
  });
});

test("files go where the dry run said, litter is counted, and a second run adds nothing", async () => {
  const { load, call, dump } = await newPlant();
  const litter = ["Évry/Thumbs.db", "Évry/~$notes.docx", "Desktop.ini", ".DS_Store", "__MACOSX/Évry/._a.txt"];
  const paths = ["Brest/Mixer/a.txt", "Évry/Line 2/Mixer/a.txt", "Évry/Line 2/b.txt", "c.txt", ...litter];
  const site = "Brest / Archive";
  const before = await dump();
  const preview = await load(paths, { site, dryRun: true });
  expect(await dump()).toEqual(before);

  const reply = await load(paths, { site });
  expect(reply).toMatchObject({ rows: 4, created: 4, skipped: 5, alsoCreated: { sites: 1 }, warnings: [] });
  expect(reply.files.map(ownerOf)).toEqual(preview.files.map(ownerOf));
  for (const { path, attachedTo } of reply.files) {
    const { items } = await call("list_documents", { entityId: attachedTo.id });
    expect(items.map(({ name }) => name)).toEqual([path.split("/").at(-1)]);
  }
  const again = await load(paths, { site });
  expect(again).toMatchObject({ created: 0, unchanged: 4, changeId: null });
  expect(again.files.map(({ attachedTo }) => attachedTo.id)).toEqual(
    reply.files.map(({ attachedTo }) => attachedTo.id),
  );
});

test("with no site, a file that names no place stops the import, unless it is left out", async () => {
  const { load, rowsOf } = await newPlant();
  const paths = ["Brest/a.txt", "General/b.txt"];
  expect(await load(paths)).toMatchObject({
    created: 0,
    errors: [{ value: "General/b.txt", code: "WHICH_SITE", option: "site" }],
  });
  expect(await rowsOf("documents")).toEqual([]);
  expect(await load(paths, { skipInvalid: true })).toMatchObject({ created: 1, skipped: 1 });
});

test("the command line shows where each file goes", async () => {
  const place = await newPlace();
  const csv = "Name,Reference,Site\nOven,OV-1,Brest";
  await runJson(place, ["call", "import_table", JSON.stringify({ as: "machines", csv })]);
  const args = ["import", newFolder({ "OV-1 Oven/a.txt": "a", "b.txt": "b" }), "--as", "documents", "--dry-run"];
  const { stdout } = await run(place, [...args, "--site", "Brest"]);
  expect(stdout).toMatch(/b.txt +site Brest +--site\nOV-1 Oven\/a.txt +machine Oven \(OV-1\) at Brest +reference/);
  expect(await run(place, args)).toMatchObject({ status: 1, stdout: expect.stringMatching(/"b.txt" .*Give --site/) });
});
