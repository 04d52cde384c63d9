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
  "A manager": [
    [
      "Which machines at Valbrenne use the 6205-2RS bearing?",
      [
        "where_used",
        { itemId: "6205-2RS", siteId: "Usine de Valbrenne" },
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
      "What must we order, and from whom?",
      [
        "list_stock",
        { belowMinimum: true },
        {
          items: [
            {
              item: { reference: "6306-2RS" },
              quantity: 1,
              minimum: 2,
              constructeurs: [{ name: "Rotalis", reference: "RT-6306-DD" }],
            },
            { item: { reference: "SPA-1250" }, quantity: 1, minimum: 3 },
          ],
        },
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

These are played in order on the demo plant by the test suite, which also writes this page. After each call, \`→\` shows
the part of the reply that answers the question.`;

const shown = (value) =>
  JSON.stringify(value, null, 1)
    .replace(/([[{])\n\s*|\n\s*([\]}])/g, "$1$2")
    .replace(/\n\s*/g, " ")
    .replace(/chg_\w+/, "chg_…");

test("twelve everyday jobs take one or two calls each, and three to find and undo", async () => {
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
