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
  ["le convoyeur après l'operculeuse 2 de Vitré fait du bruit", "VIT-L2-CO"],
  ["the conveyor feeding sealer 1 at Ancenis is jammed", "ANC-L1-CO"],
  ["le compresseur à côté de VIT-L1-OP fuit", "C-1"],
  ["operculeuse 1 Vitré bloquée après le nettoyage", "VIT-L1-OP"],
  ["operculeuse 1 Vitré bloquée avant le convoyeur", "VIT-L1-OP"],
])("%s is about %s", async (query, reference) => expect((await ask(query)).machine).toMatchObject({ reference }));

test.each([
  ["operculeuse ligne 1, E217", ["ANC-L1-OP", "VIT-L1-OP"]],
  ["operculeuse Vitré", ["VIT-L1-OP", "VIT-L2-OP"]],
  ["compressor at Ancenis", ["C-1"]],
  ["the compressor near sealer 1 at Ancenis", ["C-1"]],
  ["le convoyeur avant l'operculeuse 1", ["ANC-L1-CO", "VIT-L1-CO"]],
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

test("a fault that is only placed near a machine says so", async () => {
  expect((await ask("le tapis avant l'operculeuse 1 Vitré patine")).notice).toMatch(/near "Operculeuse ligne 1"/);
});

test("a procedure for another kind of machine is left out", async () => {
  const pages = {
    "compresseur.md": "# Entretien du compresseur\n\nSi le moteur chauffe, nettoyer le radiateur.",
    "conveyor.md": "# Conveyors\n\nA motor that runs hot is overloaded.",
  };
  await plant.project("entretien", newFolder(pages));
  expect((await ask("convoyeur 1 Vitré, le moteur chauffe")).passages).toMatchObject([{ path: "conveyor.md" }]);
});

test("a read that finds nothing as typed tries the other language, and says so", async () => {
  const { call } = plant;
  const notice = expect.stringContaining("other words");
  expect(await call("search_inventory", { query: "heater" })).toMatchObject({ total: 1, notice });
  expect(await call("list_stock", { query: "probe" })).toMatchObject({ total: 2, notice });
  expect((await call("get_bom", { itemId: "VIT-L1-OP", query: "heater" })).total).toBe(1);
  expect((await call("where_used", { itemId: "800 W heater" })).understood).toMatchObject([
    { name: "Résistance 800 W" },
  ]);
  expect(await call("list_interventions", { query: "heater" })).toMatchObject({ total: 1, notice });
  expect(await call("list_interventions", { query: "sonde" })).not.toHaveProperty("notice");
  expect(await plant.refusal("adjust_stock", { itemId: "heater", siteId: "Vitré", count: 1 })).toMatch(/not found/);
});

test("a plural totals every machine of a kind, and a singular never does", async () => {
  const { call, refusal } = plant;
  expect(await call("list_interventions", { machineId: "the sealers" })).toMatchObject({
    total: 5,
    notice: expect.stringContaining("4 machines"),
  });
  expect((await call("list_interventions", { machineId: "operculeuses Ancenis" })).total).toBe(1);
  expect(await refusal("list_interventions", { machineId: "operculeuse Ancenis" })).toMatch(/matches 2.*plural/);
  expect((await call("list_interventions", { query: "operculeuse" })).notice).toMatch(/plural/);
});

test("a reply points to what else would answer", async () => {
  expect((await plant.call("search_inventory", { query: "sonde étanche" })).notice).toMatch(/Try fewer/);
  const manuals = await plant.call("list_documents", { entityId: "tray sealer line 1 Vitré", deep: true });
  expect(manuals.items).toMatchObject([{ name: "Notice", url: expect.stringContaining("documents/doc_") }]);
  const parts = [{ itemId: "Résistance 800 W", quantity: 1 }];
  expect(await plant.refusal("log_intervention", { machineId: "compressor", text: "x", parts })).toMatch(
    /C-1.*Not in stock/s,
  );
  expect((await ask("odeur bizarre", "VIT-L1-OP")).notice).toMatch(/Other machines may/);
  expect((await plant.call("list_stock", { toOrder: true })).notice).toMatch(/list_due/);
});

test("a correction takes a machine's whole name with its site, and a file's name", async () => {
  const { call, refusal } = await dairy(await openServer());
  const { id: interventionId } = await call("log_intervention", { machineId: "VIT-L1-CO", text: "Bande retendue" });
  expect(await call("update_intervention", { interventionId, machineId: "Vitré line 2 conveyor" })).toMatchObject({
    machine: { reference: "VIT-L2-CO" },
    understood: [{ name: "Convoyeur ligne 2" }],
  });
  for (const machineId of ["convoyeur Vitré", "compressor", "compressor Vitré", "convoyeur 3 Vitré"])
    expect(await refusal("update_intervention", { interventionId, machineId })).toMatch(/not found/);

  const shared = await call("update_document", { documentId: "autre", alsoEntityIds: ["convoyeur 2 Ancenis"] });
  expect(shared.alsoAttachedTo).toMatchObject([{ name: "Convoyeur ligne 2" }]);
  expect(await refusal("update_document", { documentId: "Autre", name: "X" })).toMatch(/matches 2 files.*doc_/);
  expect(await refusal("update_document", { documentId: "Notice book", name: "X" })).toMatch(/Did you mean.*doc_/);

  await call("create_piece", { name: "Sonde PT100", reference: "S-100B" });
  const parts = [{ itemId: "Sonde PT100", quantity: 1 }];
  expect(await refusal("log_intervention", { machineId: "C-1", text: "Sonde", parts })).toMatch(
    /In stock: S-100 at Ancenis/,
  );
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
