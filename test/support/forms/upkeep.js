import { withMachine, withPart } from "./records.js";
import { inTurn, nothing, opening, picking, pressing, typing, unique } from "./steps.js";

const partPage = ({ part }) => `/pieces/${part.id}`;
const machinePage = ({ machine }) => `/machines/${machine.id}`;

async function withStock(tool, settings, fields) {
  const { part } = await withPart(tool, fields);
  const { site } = await tool("adjust_stock", { itemId: part.id, siteId: "North", count: 5, ...settings });
  return { part, site };
}

const readLevels = async (tool, { part }) => (await tool("list_stock", { itemId: part.id })).items;
const readQuantities = async (tool, made) =>
  Object.fromEntries((await readLevels(tool, made)).map(({ site, quantity }) => [site.name, quantity]));

const withdrawal = (tool, { part }) => tool("adjust_stock", { itemId: part.id, delta: -2 });

const adjusting = (name, move, a, rest) => ({
  name,
  source: "parts/stock/moving.tsx",
  make: withStock,
  open: inTurn(
    opening(partPage, ({ part }) => `Adjust: ${part.name}, North`),
    typing({ "What to record": move }),
  ),
  read: readQuantities,
  a,
  ...rest,
});

async function withShortage(tool, settings) {
  const supplier = await tool("create_constructeur", { name: unique("Supplier") });
  return { supplier, ...(await withStock(tool, { minimum: 9, ...settings }, { constructeurs: [supplier.id] })) };
}

async function withRepair(tool) {
  const made = { ...(await withMachine(tool)), ...(await withStock(tool)) };
  await tool("log_intervention", {
    machineId: made.machine.id,
    text: "Leak",
    parts: [{ itemId: made.part.id, quantity: 1 }],
  });
  return made;
}

const readRepairs = async (tool, made) => ({
  repairs: (await tool("list_interventions", { machineId: made.machine.id })).items,
  ...(await readQuantities(tool, made)),
});

const usingThePart = (user, { part }) => inTurn(pressing("Add a part"), picking("Item", part.name))(user);

async function withRoutine(tool) {
  const made = { ...(await withMachine(tool)), ...(await withStock(tool)) };
  await tool("set_routine", {
    machineId: made.machine.id,
    name: "Oil",
    everyDays: 30,
    parts: [{ itemId: made.part.id, quantity: 1 }],
  });
  return made;
}

const readRoutines = async (tool, { machine }) => (await tool("list_due", { machineId: machine.id })).items;

const counting =
  (count) =>
  (user, { part }) =>
    user.page.getByLabel(`Counted: ${part.name}`, { exact: true }).fill(count);

export const UPKEEP_FORMS = [
  {
    name: "taking a part",
    source: "parts/stock/moving.tsx",
    verb: "Take",
    make: withStock,
    open: opening(partPage, ({ part }) => `Take: ${part.name}, North`),
    read: readQuantities,
    a: typing({ Quantity: "2" }),
    meetings: [{ gives: { North: 1 } }, { b: typing({ Quantity: "4" }), refuses: /North has only 3/ }],
  },
  adjusting("a receipt", "Receipt", typing({ Quantity: "2" }), { meetings: [{ gives: { North: 9 } }] }),
  adjusting("a return", "Return", inTurn(typing({ Quantity: "1" }), picking("From the machine", "Lathe")), {
    meetings: [{ gives: { North: 7 } }],
  }),
  adjusting("a transfer", "Transfer", inTurn(typing({ Quantity: "2" }), picking("To the site", "South")), {
    meetings: [{ gives: { North: 1, South: 4 } }],
  }),
  adjusting("a count", "Count", typing({ "New count": "4" }), {
    meetings: [{ meanwhile: withdrawal, warns: /Quantity 3/, gives: { North: 4 } }],
  }),
  adjusting("a bin and its limits", "Bin, limits and order", typing({ Bin: "A-1" }), {
    read: readLevels,
    meetings: [
      { b: typing({ Minimum: "2" }), gives: [{ bin: "A-1", minimum: 2 }] },
      { b: typing({ Bin: "B-2" }), warns: /A-1/, gives: [{ bin: "B-2" }] },
      { meanwhile: withdrawal, gives: [{ bin: "A-1", quantity: 3 }] },
    ],
  }),
  {
    name: "a first stock",
    source: "parts/stock/moving.tsx",
    make: withPart,
    open: inTurn(opening(partPage, "Record stock"), picking("Site", "North")),
    read: readQuantities,
    a: typing({ "New count": "4" }),
    meetings: [{ b: typing({ "New count": "6" }), warns: /Quantity 4/, gives: { North: 6 } }],
  },
  {
    name: "a stock-take",
    source: "pages/stock/counting.tsx",
    isOnPage: true,
    verb: "Save the counts",
    async make(tool) {
      const bin = `${unique("Rack")}.`;
      return { bin, ...(await withStock(tool, { bin })) };
    },
    open: (user, { site, bin }) => user.visit(`/stock/count?siteId=${site.id}&bin=${bin}`),
    read: readQuantities,
    a: counting("4"),
    saved: (user) => user.sees("Counts saved: 1"),
    meetings: [
      { b: counting("6"), warns: /Quantity 4/, gives: { North: 6 } },
      { meanwhile: withdrawal, warns: /Quantity 3/, gives: { North: 4 } },
    ],
  },
  {
    name: "an order",
    source: "pages/stock/marking.tsx",
    verb: "Mark as ordered",
    make: withShortage,
    open: opening(({ supplier }) => `/stock/orders/${supplier.id}`, "Mark as ordered"),
    read: readLevels,
    a: nothing,
    meetings: [
      { gives: [{ onOrder: 4 }] },
      {
        meanwhile: (tool, { part }) => tool("adjust_stock", { itemId: part.id, onOrder: 50 }),
        warns: /On order 50/,
        gives: [{ onOrder: 4 }],
      },
    ],
  },
  {
    name: "a repair",
    source: "parts/repairs/logging.tsx",
    verb: "Log it",
    make: async (tool) => ({ ...(await withMachine(tool)), ...(await withStock(tool)) }),
    open: opening(machinePage, ({ machine }) => `Log a repair: ${machine.name}`),
    read: readRepairs,
    a: inTurn(typing({ "What happened, and what was done": "Leak" }), usingThePart),
    meetings: [{ gives: { repairs: [{ by: "bruno" }, { by: "alice" }], North: 3 } }],
  },
  {
    name: "a repair's correction",
    source: "parts/repairs/logging.tsx",
    make: withRepair,
    open: opening(machinePage, ({ machine }) => `Correct: ${machine.name}`),
    read: readRepairs,
    a: typing({ Quantity: "2" }),
    meetings: [
      {
        b: typing({ "Downtime (min)": "45" }),
        gives: { repairs: [{ downtimeMinutes: 45, parts: [{ quantity: 2 }] }], North: 3 },
      },
      { b: typing({ Quantity: "3" }), warns: /2 /, gives: { repairs: [{ parts: [{ quantity: 3 }] }], North: 2 } },
    ],
  },
  {
    name: "a routine that was done",
    source: "parts/repairs/logging.tsx",
    verb: "Log it",
    make: withRoutine,
    open: opening(machinePage, "Mark as done: Oil"),
    read: readRepairs,
    a: nothing,
    meetings: [{ gives: { repairs: [{ routine: "Oil", kind: "preventive" }, { routine: "Oil" }], North: 3 } }],
  },
  {
    name: "a new routine",
    source: "pages/record/routines.tsx",
    verb: "Create",
    make: withMachine,
    open: opening(machinePage, "Add a routine"),
    read: readRoutines,
    a: typing({ Name: "Oil", "Interval (days)": "30" }),
    meetings: [
      { b: typing({ Name: "Belt", "Interval (days)": "90" }), gives: [{ name: "Oil" }, { name: "Belt" }] },
      { b: typing({ Name: "Oil", "Interval (days)": "90" }), warns: /30/, gives: [{ everyDays: 90 }] },
    ],
  },
  {
    name: "a routine",
    source: "pages/record/routines.tsx",
    make: withRoutine,
    open: opening(machinePage, "Edit: Oil"),
    read: readRoutines,
    a: typing({ "Interval (days)": "45" }),
    meetings: [
      {
        b: typing({ Instructions: "Drain warm" }),
        gives: [{ everyDays: 45, instructions: "Drain warm", parts: [{ quantity: 1 }] }],
      },
      { b: typing({ "Interval (days)": "60" }), warns: /45/, gives: [{ everyDays: 60 }] },
    ],
  },
  {
    name: "a routine's removal",
    source: "pages/record/routines.tsx",
    verb: "Remove",
    make: withRoutine,
    open: opening(machinePage, "Remove: Oil"),
    read: readRoutines,
    a: nothing,
    meetings: [
      {
        meanwhile: (tool, { machine }) => tool("set_routine", { machineId: machine.id, name: "Oil", everyDays: 7 }),
        warns: /7/,
        gives: [],
      },
    ],
  },
];
