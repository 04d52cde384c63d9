import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { listening } from "../../support/loopback.js";
import { newFolder } from "../../support/places.js";
import { openServer } from "../../support/plant.js";

const FAULTS = "| Code | Remède |\n|---|---|\n| E-216 | Changer la résistance |\n| E-217 | Changer la sonde |";

async function dairy(server) {
  const plant = await server.newPlant();
  const { call } = plant;
  const places = ["Vitré", "Ancenis"].flatMap((site) => [
    ["create_site", { name: site }],
    ...[1, 2].flatMap((line) => [
      ["create_site", { name: `Ligne ${line}`, parentId: site }],
      ...["Operculeuse", "Convoyeur"].map((kind) => {
        const reference = `${site.slice(0, 3)}-L${line}-${kind.slice(0, 2)}`.toUpperCase();
        return ["create_machine", { name: `${kind} ligne ${line}`, reference, siteId: `${site} / Ligne ${line}` }];
      }),
    ]),
  ]);
  const log = (machineId, text, at, more) => ["log_intervention", { machineId, text, at, ...more }];
  const steps = [
    ...places,
    ["create_machine", { name: "Air compressor", reference: "C-1", siteId: "Vitré" }],
    ["create_piece", { name: "Sonde PT1000", reference: "S-1000" }],
    ["create_piece", { name: "Sonde PT100", reference: "S-100", substituteIds: ["S-1000"] }],
    ["create_piece", { name: "Résistance 800 W" }],
    ["create_composant", { name: "Tête" }],
    [
      "update_slots",
      {
        entityId: "Tête",
        slots: ["S-100", "Résistance 800 W"].map((selectedPieceId) => ({ add: true, selectedPieceId })),
      },
    ],
    ...["VIT-L1-OP", "ANC-L2-OP"].map((machineId) => [
      "add_machine_links",
      { machineId, links: [{ entityId: "Tête" }] },
    ]),
    ["adjust_stock", { itemId: "S-100", siteId: "Ancenis", count: 4 }],
    ["adjust_stock", { itemId: "S-1000", siteId: "Vitré", count: 1, bin: "B-7" }],
    [
      "add_document",
      { entityId: "Tête", name: "Notice", text: `# Défauts\n\n${FAULTS}\n\n# Graissage\n\nTous les mois.` },
    ],
    ["add_document", { entityId: "Vitré", name: "Site", text: "En cas de fumée, évacuer." }],
    ["add_document", { entityId: "VIT-L1-CO", name: "Autre", text: "E-217 : bande coincée." }],
    log("VIT-L1-OP", "E217, fil ressoudé", "300d"),
    log("VIT-L1-OP", "Défaut E-217, sonde changée", "30d", { itemId: "S-100" }),
    log("VIT-L1-OP", "Défaut E-216, résistance changée", "20d"),
    log("VIT-L1-OP", "Oil dripping from the cylinder", "10d"),
    log("ANC-L2-OP", "E-217 : connecteur oxydé", "5d"),
    log("VIT-L1-CO", "E-217 : bande dégagée", "2d"),
    ["create_comment", { entityId: "Tête", content: "Câble à surveiller" }],
    ["set_routine", { machineId: "VIT-L1-OP", name: "Joint", everyDays: 5 }],
  ];
  await call("apply_changes", { steps: steps.map(([tool, args]) => ({ tool, arguments: args })) });
  await plant.project("procedures", newFolder({ "scellage.md": "# Scellage\n\nAprès un E-217, isoler le lot." }));
  return { ...plant, ask: (query, machineId) => call("troubleshoot", { query, machineId }) };
}

const plant = await dairy(await openServer({ http: { publicUrl: "https://plant.example" } }));
const { ask } = plant;
const CALL = "Operculeuse ligne 1 Vitré, défaut E217";

test("one question finds the machine, the page, what fixed it, and the part or its substitute", async () => {
  expect(await ask(CALL)).toMatchObject({
    machine: { reference: "VIT-L1-OP" },
    passages: [
      { name: "Notice", page: 1, url: expect.stringMatching(/documents\/doc_\w+\?page=1$/) },
      { path: "scellage.md" },
    ],
    repairs: [
      { text: "Défaut E-217, sonde changée" },
      { text: "E217, fil ressoudé" },
      { machine: { reference: "ANC-L2-OP" } },
    ],
    parts: [{ reference: "S-100", alternatives: [{ reference: "S-1000", stock: [{ bin: "B-7" }] }] }],
    openComments: [{ content: "Câble à surveiller" }],
    due: [{ name: "Joint" }],
  });
});

test.each([
  ["à Ancenis l'operculeuse de la ligne 2 affiche E-217", "ANC-L2-OP"],
  ["opérculeuse L2 vitre en panne", "VIT-L2-OP"],
  ["operculeuze line 1 at Ancenis", "ANC-L1-OP"],
  ["vit l2 co : 1 galet cassé", "VIT-L2-CO"],
  ["sealer line 1 Vitré E217", "VIT-L1-OP"],
  ["l'operculeuse de la 2 à Ancenis", "ANC-L2-OP"],
  ["the conveyor 2 at Vitré", "VIT-L2-CO"],
  ["le compresseur chauffe depuis 2 heures", "C-1"],
  ["convoyeur ligne 1 Vitré, 2 bouteilles coincées", "VIT-L1-CO"],
])("%s is about %s", async (query, reference) => expect((await ask(query)).machine).toMatchObject({ reference }));

test.each([
  ["operculeuse ligne 1, E217", ["ANC-L1-OP", "VIT-L1-OP"]],
  ["operculeuse Vitré", ["VIT-L1-OP", "VIT-L2-OP"]],
  ["compressor at Ancenis", ["C-1"]],
  ["compressor 2 leaks", ["C-1"]],
  ["compressor C-2", ["C-1"]],
  ["le compresseur à piston", ["C-1"]],
])("%s is not guessed", async (query, references) => {
  const { machine, candidates, passages, repairs, parts } = await ask(query);
  expect([machine, candidates.map(({ reference }) => reference), passages, repairs, parts]).toEqual([
    null,
    references,
    [],
    [],
    [],
  ]);
});

test("what nothing speaks of gives empty sections, and a site's documents count", async () => {
  for (const query of ["défaut E999", "odeur bizarre"])
    expect(await ask(query, "VIT-L1-OP")).toMatchObject({ passages: [], repairs: [], parts: [] });
  expect((await ask("de la fumée", "VIT-L1-OP")).passages).toMatchObject([{ name: "Site" }]);
  expect(await ask("operculeuse ligne 3 Vitré")).toMatchObject({ machine: null, parts: [] });
  expect((await ask("Operculeuse ligne 1 Vitré")).repairs[0]).toMatchObject({
    matchedBy: "latest",
    text: expect.stringContaining("dripping"),
  });
});

test("the workshop's words are known in both languages, with no model", async () => {
  expect((await ask("operculeuse 1 Vitré : fuite au vérin")).repairs).toMatchObject([{ matchedBy: "words" }]);
  expect((await ask("sealer 1 Vitré, the probe")).parts[0]).toMatchObject({ reference: "S-100" });
  expect((await ask("compressor is noisy")).notice).toMatch(/only a part of the name/);
  expect((await plant.call("list_due", { machineId: "the sealer on L1 at Vitré" })).total).toBe(1);
  expect((await plant.call("list_due", { machineId: "Operculeuse ligne 1", siteId: "Vitré" })).total).toBe(1);
  expect(await plant.refusal("update_machine", { machineId: "sealer 1 Vitré", meter: 1 })).toMatch(
    /Did you mean.*VIT-L1-OP/,
  );
  expect(await plant.refusal("list_due", { machineId: "operculeuze 1 Vitré" })).toMatch(/Did you mean.*VIT-L1-OP/);
});

describe("it is no way round a scope", () => {
  const SECTIONS = {
    passages: "search_documents",
    repairs: "list_interventions",
    parts: "get_bom",
    openComments: "list_comments",
    due: "list_due",
  };
  const askWith = async (...scopes) =>
    (await plant.connect({ scopes: ["tool:troubleshoot", ...scopes] })).call("troubleshoot", { query: CALL });

  test.each(Object.entries(SECTIONS))("%s takes %s", async (section, tool) => {
    const { machine, withheld, ...shown } = await askWith(`tool:${tool}`);
    expect([Object.keys(shown), withheld]).toEqual([
      [section],
      Object.keys(SECTIONS).filter((other) => other !== section),
    ]);
    // No part is named by what is withheld.
    if (section === "parts") expect(shown.parts).toEqual([]);
  });

  test("a project takes its own scope", async () => {
    expect(await askWith("tool:search_docs", "project:other")).not.toHaveProperty("passages");
    const { passages, withheld } = await askWith("tool:search_docs", "project:procedures");
    expect([passages, withheld[0]]).toMatchObject([[{ path: "scellage.md" }], "documents"]);
  });
});

test("it stays under 10,000 characters, and counts what it leaves out", async () => {
  const long = (n) => `Z-900 ${n} ${"très long ".repeat(300)}`;
  const steps = Array.from({ length: 8 }, (_, n) => [
    { tool: "log_intervention", arguments: { machineId: "C-1", text: long(n), by: long(n).slice(0, 499) } },
    { tool: "create_comment", arguments: { entityId: "C-1", content: long(n) } },
    { tool: "add_document", arguments: { entityId: "C-1", name: long(n).slice(0, 499), text: long(n) } },
  ]);
  await plant.call("apply_changes", { steps: steps.flat() });
  const reply = await ask("Z-900", "C-1");
  expect(JSON.stringify(reply).length).toBeLessThan(10_000);
  expect([reply.passages.length > 0, reply.repairs.length > 0, reply.openCommentsTotal]).toEqual([true, true, 8]);
});

test("a repair is found by its meaning, and is embedded once", async () => {
  const texts = [];
  const { url } = await listening(async (request, response) => {
    const { input } = await json(request);
    texts.push(...input);
    const data = input.map((text, index) => ({ index, embedding: [Number(/flaque|drip/.test(text)), 0.2] }));
    response.end(JSON.stringify({ data }));
  });
  const { ask } = await dairy(await openServer({ embeddings: url }));
  for (const _ of [1, 2])
    expect((await ask("une flaque", "VIT-L1-OP")).repairs).toMatchObject([
      { text: expect.stringContaining("dripping"), matchedBy: "meaning" },
    ]);
  expect(texts.filter((text) => text.includes("dripping"))).toHaveLength(1);
});

test("the four prompts speak both languages, name only tools that exist, and follow the caller's rights", async () => {
  const { client, toolNames } = plant;
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(["breakdown", "shift_handover", "reorder", "stock_take"]);
  const textOf = async (name, args) => (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
  for (const { name } of prompts) {
    const [english, french] = [await textOf(name), await textOf(name, { language: "fr" })];
    expect([english, french]).toEqual([expect.stringContaining("in English"), expect.stringContaining("en français")]);
    expect(await toolNames()).toEqual(
      expect.arrayContaining([...new Set(`${english} ${french}`.match(/\b[a-z]+_[a-z]+\b/g))]),
    );
  }
  expect(await textOf("breakdown", { machine: "Four 2" })).toMatch(/Machine: "Four 2"$/);
  await expect(textOf("reorder", { language: "de" })).rejects.toThrow("en or fr");
  const narrow = await plant.connect({ scopes: ["tool:troubleshoot"] });
  expect((await narrow.client.listPrompts()).prompts).toMatchObject([{ name: "breakdown" }]);
});
