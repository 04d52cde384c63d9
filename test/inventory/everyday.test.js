import { expect, test } from "vitest";
import { bearer, overHttp } from "../support/clients.js";
import { newPlace } from "../support/places.js";
import { serve } from "../support/program.js";

const step = (tool, args, as) => ({ tool, arguments: args, as });
const NEW_CONVEYOR = [
  step("create_machine", { name: "Convoyeur 3", reference: "CV-03", siteId: "Usine de Valbrenne" }, "cv"),
  step("add_machine_links", {
    machineId: "$cv",
    links: [{ entityId: "MO-015" }, { entityId: "RD-47" }, { entityId: "BD-600", quantity: 6 }],
  }),
];

/** A job is its question and its calls. Each call has the part of its reply that answers, which the test checks. */
const JOBS = {
  "A technician": [
    [
      "Operculeuse ligne 1, défaut E217.",
      [
        "troubleshoot",
        { query: "Operculeuse ligne 1, défaut E217" },
        {
          machine: { reference: "OP-01" },
          passages: [{ name: "Notice OP 400.pdf", page: 3 }],
          parts: [
            {
              reference: "SD-100",
              stock: [{ quantity: 0 }],
              alternatives: [{ reference: "SD-100B", stock: [{ quantity: 2, bin: "E-08" }] }],
            },
          ],
        },
      ],
    ],
    [
      "J'ai monté la sonde de remplacement, 40 minutes d'arrêt.",
      [
        "log_intervention",
        {
          machineId: "OP-01",
          text: "E-217 : sonde remplacée.",
          itemId: "SD-100",
          downtimeMinutes: 40,
          parts: [{ itemId: "SD-100B", quantity: 1 }],
        },
        { partsCost: "52.00", stock: [{ quantity: 1 }] },
      ],
    ],
    [
      "What failed most this year, and what did it cost?",
      [
        "list_interventions",
        { kind: "breakdown", since: "1y", groupBy: "machine", limit: 1 },
        { items: [{ group: { reference: "OP-01" }, count: 5, downtimeMinutes: 305, partsCost: "147.00" }] },
      ],
    ],
    [
      "When is the compressor's next service, and do I have the parts?",
      [
        "list_due",
        { machineId: "compressor", limit: 1 },
        {
          items: [
            {
              name: "Air filter",
              dueMeter: 15690,
              meter: 15905,
              overdue: true,
              missingParts: [{ reference: "AF-310", missing: 1 }],
            },
          ],
        },
      ],
    ],
    [
      "Which seal does P-101 take, do we have one, and where?",
      [
        "get_bom",
        { itemId: "P-101", query: "seal" },
        {
          items: [
            {
              reference: "GM-28",
              quantity: 1,
              stock: [{ site: { name: "Usine de Valbrenne" }, quantity: 2, bin: "C-12" }],
            },
          ],
        },
      ],
    ],
    [
      "I took one for the pump.",
      [
        "adjust_stock",
        { itemId: "GM-28", machineId: "P-101", delta: -1, note: "Leak" },
        { quantity: 1, bin: "C-12", belowMinimum: false },
      ],
    ],
    [
      "Quel couple de serrage pour le réducteur du convoyeur 2 ?",
      [
        "search_documents",
        { query: "couple de serrage des vis du réducteur", itemId: "Convoyeur 2", k: 1 },
        { hits: [{ name: "Fiche technique R47.md", page: 1, section: "Réducteur R47 > Montage" }] },
      ],
    ],
    [
      "The box says RT-6205-DD. What is it?",
      [
        "search_inventory",
        { query: "rt6205dd" },
        { items: [{ name: "Roulement à billes 6205-2RS", reference: "6205-2RS" }] },
      ],
    ],
    [
      "Do we have a motor of at least 4 kW, in 400 V?",
      [
        "search_inventory",
        {
          fields: [
            { name: "Puissance", op: "gte", value: "4 kW" },
            { name: "Tension", op: "eq", value: 400 },
          ],
        },
        { items: [{ name: "Moteur asynchrone 5,5 kW", reference: "MO-055" }] },
      ],
    ],
    [
      "Note that the dock conveyor's belt is fraying. What else is open at the depot?",
      [
        "create_comment",
        { entityId: "Dock conveyor", content: "The belt is fraying on the left." },
        { author: "demo agent", resolved: false },
      ],
      [
        "list_comments",
        { siteId: "Northmere Depot" },
        {
          items: [
            { entityName: "Dock conveyor" },
            { entityName: "Air compressor" },
            { entityName: "Réducteur à couple conique R47" },
          ],
        },
      ],
    ],
  ],
  "A storekeeper": [
    [
      "What is our stock worth, by site?",
      [
        "list_stock",
        { groupBy: "site" },
        {
          totals: { value: "957.45" },
          items: [
            { group: { name: "Usine de Valbrenne" }, value: "929.35" },
            { group: { name: "Northmere Depot" }, value: "28.10" },
          ],
        },
      ],
    ],
    [
      "What do I order from Distrimeca, and for how much?",
      [
        "list_stock",
        { toOrder: true, constructeurId: "Distrimeca" },
        {
          totals: { orderValue: "60.80" },
          items: [{ item: { reference: "6306-2RS" }, quantity: 1, maximum: 4, toOrder: 4 }],
        },
      ],
    ],
    [
      "Four of the belts on order have come, at 11.90 each.",
      [
        "adjust_stock",
        { itemId: "SPA 1250", delta: 4, unitPrice: "11.90", constructeurId: "Méca-Transmission" },
        { quantity: 5, onOrder: 2, value: "47.60" },
      ],
    ],
    [
      "Send a 6205-2RS to the depot.",
      [
        "adjust_stock",
        { itemId: "6205-2RS", siteId: "Valbrenne", toSiteId: "Northmere", delta: 1 },
        { quantity: 5, to: { quantity: 3 } },
      ],
    ],
    [
      "I count aisle A. There are only four 6205-2RS.",
      [
        "list_stock",
        { bin: "A-", siteId: "Valbrenne" },
        { items: [{ bin: "A-03", quantity: 5 }, { bin: "A-04" }, { bin: "A-04" }] },
      ],
      ["adjust_stock", { itemId: "6205-2RS", siteId: "Valbrenne", count: 4 }, { delta: -1, value: "-8.40" }],
    ],
    [
      "Which machines took the most from the store this half-year?",
      [
        "list_movements",
        { kind: "withdrawal", since: "180d", groupBy: "machine", limit: 2 },
        {
          totals: { value: "-541.80" },
          items: [
            { group: { name: "Pompe de transfert" }, value: "-223.50" },
            { group: { name: "Operculeuse ligne 1" }, value: "-123.30" },
          ],
        },
      ],
    ],
    [
      "Which photocells has nobody taken in two years?",
      [
        "list_stock",
        { idleSince: "730d", query: "cellule" },
        {
          totals: { value: "255.00" },
          items: [
            {
              item: { reference: "CL-48", status: "obsolete" },
              alternatives: [{ reference: "CP-24", as: "replacement" }],
            },
          ],
        },
      ],
    ],
    [
      "Distrimeca's prices go up by 4%.",
      [
        "update_items",
        { where: { constructeurId: "Distrimeca" }, pricePercent: 4 },
        { matched: 3, summary: { updated: 3 } },
      ],
    ],
    [
      "Do we have duplicates? Make them one.",
      ["check_inventory", { check: "duplicates" }, { total: 1 }],
      [
        "merge_records",
        { keepId: "6306-2RS", mergeIds: ["P-0417"] },
        { conflicts: [{ field: "prix", kept: "16.38", lost: "16.20" }], summary: { deleted: 1 } },
      ],
    ],
  ],
  "A manager": [
    [
      "What is on line 2 at Valbrenne?",
      [
        "list_machines",
        { siteId: "Valbrenne / Ligne 2" },
        { items: [{ name: "Convoyeur 2" }, { name: "Operculeuse ligne 2" }] },
      ],
    ],
    [
      "Which machines at Valbrenne use the 6205-2RS bearing?",
      [
        "where_used",
        { itemId: "6205-2RS", siteId: "Valbrenne" },
        {
          items: [
            { name: "Convoyeur 1", quantity: 3 },
            { name: "Convoyeur 2", quantity: 3 },
            { name: "Pompe de transfert", quantity: 1 },
          ],
          totalQuantity: 7,
        },
      ],
    ],
    [
      "What do the parts of conveyor 2 cost?",
      [
        "get_bom",
        { itemId: "CV-02" },
        { totalCost: "2033.68", unpriced: [], emptySlots: [{ requirementName: "Reniflard" }] },
      ],
    ],
    [
      "The 6205-ZZ is discontinued. Use the 2RS everywhere, but show me first.",
      [
        "replace_record",
        { recordId: "6205-ZZ", replacementId: "6205-2RS", dryRun: true },
        { replaced: 1, machines: 3, changeId: null },
      ],
      ["replace_record", { recordId: "6205-ZZ", replacementId: "6205-2RS" }, { replaced: 1, machines: 3 }],
    ],
    [
      "Add a third conveyor, with the usual drive and 6 m of belt.",
      ["apply_changes", { steps: NEW_CONVEYOR }, { summary: { created: 1, machinesAffected: 1 } }],
    ],
    [
      "What changed this week?",
      [
        "get_activity_log",
        { since: "7d", groupBy: "change", limit: 2 },
        {
          items: [
            { tool: "apply_changes", created: 1, records: [{ entityName: "Convoyeur 3" }] },
            { tool: "replace_record" },
          ],
        },
      ],
    ],
    [
      "The assistant created a machine yesterday that we do not have. Take it back.",
      [
        "get_activity_log",
        { actor: "demo agent", action: "create", since: "48h" },
        { items: [{ tool: "apply_changes", entityName: "Convoyeur 3" }] },
      ],
      [
        "undo_change",
        ({ items }) => ({ changeIds: [items[0].changeId], dryRun: true }),
        { summary: { deleted: 1, records: [{ entityName: "Convoyeur 3" }] }, changeId: null },
      ],
      ["undo_change", ({ items }) => ({ changeIds: [items[0].changeId] }), { summary: { deleted: 1 } }],
    ],
  ],
};

const INTRODUCTION = `# Everyday jobs

These are questions that a technician, a storekeeper and a manager ask, each with the calls that an assistant makes to
answer. Read them to see what Millwright can do. After each call, \`→\` shows the part of the reply that answers.

To try them, run them in order on the demo plant, with \`millwright call TOOL 'JSON'\`. Your own changes then have
\`operator\` as their actor, in place of \`demo agent\`. The test suite plays them all, and writes this page.`;

const shown = (value) =>
  JSON.stringify(value, null, 1)
    .replace(/([[{])\n\s*|\n\s*([\]}])/g, "$1$2")
    .replace(/\n\s*/g, " ")
    .replace(/chg_\w+/, "chg_…");

test("everyday jobs take one or two calls each, and three to find and undo", async () => {
  const demo = await serve(await newPlace(), ["demo"]);
  const { call } = await overHttp(`${demo.url}/mcp`, bearer(demo));
  const page = [INTRODUCTION];
  for (const [person, jobs] of Object.entries(JOBS)) {
    page.push(`## ${person}`);
    for (const [question, ...calls] of jobs) {
      const lines = [];
      let firstReply;
      for (const [tool, given, answer] of calls) {
        const args = typeof given === "function" ? given(firstReply) : given;
        const reply = await call(tool, args);
        expect(reply, question).toMatchObject(answer);
        firstReply ??= reply;
        lines.push(`${tool} ${shown(args)}`, `→ ${shown(answer)}`);
      }
      page.push(`**${question}**`, ["```text", ...lines, "```"].join("\n"));
    }
  }
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/everyday.md");
});
