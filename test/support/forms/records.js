import { inTurn, nothing, opening, picking, pressing, typing, unique } from "./steps.js";

const partPage = ({ part }) => `/pieces/${part.id}`;
const machinePage = ({ machine }) => `/machines/${machine.id}`;
const namesOf = (rows) => rows.map(({ name }) => name);

export const withPart = async (tool, fields) => ({
  part: await tool("create_piece", { name: unique("Seal"), prix: "10", ...fields }),
});

export const withMachine = async (tool) => ({
  machine: await tool("create_machine", { name: unique("Press"), siteId: "North" }),
});

const readPart = (tool, { part }) => tool("get_piece", { pieceId: part.id });

const editOf = (kind, path, fields, [first, second]) => ({
  name: `the edit of a ${kind}`,
  source: "pages/record/editing.tsx",
  make: async (tool) => ({ record: await tool(`create_${kind}`, { name: unique("Thing"), ...fields }) }),
  open: opening(
    ({ record }) => `/${path}/${record.id}`,
    ({ record }) => `Edit: ${record.name}`,
  ),
  read: (tool, { record }) => tool(`get_${kind}`, { [`${kind.replace("_t", "T")}Id`]: record.id }),
  a: typing({ [first.label]: "Alice" }),
  meetings: [
    { b: typing({ [second.label]: "Bruno" }), gives: { [first.name]: "Alice", [second.name]: "Bruno" } },
    { b: typing({ [first.label]: "Bruno" }), warns: /Alice/, gives: { [first.name]: "Bruno" } },
  ],
});

const field = (label, name) => ({ label, name });
const DESCRIPTION = field("Description", "description");

async function withTypedPart(tool, value) {
  const structure = { customFields: [{ name: "Volts", type: "number" }] };
  const type = await tool("create_model_type", { name: unique("Motor"), category: "piece", structure });
  const { part } = await withPart(tool, { modelTypeId: type.id });
  if (value) await tool("upsert_custom_field_values", { entityId: part.id, fields: [{ name: "Volts", value }] });
  return { type, part };
}

const renameField = (tool, { type }) =>
  tool("sync_model_type", {
    modelTypeId: type.id,
    action: "sync",
    structure: { customFields: [{ ...type.structure.customFields[0], name: "Voltage" }] },
  });

const readValues = async (tool, made) =>
  (await readPart(tool, made)).customFields.map(({ name, value }) => `${name} ${value}`);

async function withSlot(tool) {
  const structure = { requirements: [{ name: "Bearing", type: "piece" }] };
  const type = await tool("create_model_type", { name: unique("Drive"), category: "composant", structure });
  return { drive: await tool("create_composant", { name: unique("Drive"), modelTypeId: type.id }) };
}

const drivePage = ({ drive }) => `/composants/${drive.id}`;
const readSlots = async (tool, { drive }) =>
  (await tool("list_slots", { entityId: drive.id })).items.map(
    ({ selected, quantity }) => `${quantity} ${selected?.name ?? "empty"}`,
  );

async function withLink(tool) {
  const { machine } = await withMachine(tool);
  const { links } = await tool("add_machine_links", { machineId: machine.id, links: [{ entityId: "Belt" }] });
  return { machine, link: links[0] };
}

const readLinks = async (tool, { machine }) => (await tool("list_machine_links", { machineId: machine.id })).items;

const readComments = async (tool, { part }) => (await tool("list_comments", { entityId: part.id })).items;

async function withDocument(tool) {
  const { part } = await withPart(tool);
  return { part, document: await tool("add_document", { entityId: part.id, name: "notes.md", text: unique("Note") }) };
}

const readDocuments = async (tool, { part }) =>
  namesOf((await tool("list_documents", { entityId: part.id })).items).sort();

const addingField = (name) => inTurn(pressing("Add", "Fields"), typing({ Name: name }));

export const RECORD_FORMS = [
  editOf("piece", "pieces", {}, [DESCRIPTION, field("Unit", "unit")]),
  editOf("composant", "composants", {}, [DESCRIPTION, field("Unit", "unit")]),
  editOf("product", "products", {}, [DESCRIPTION, field("Unit", "unit")]),
  editOf("machine", "machines", { siteId: "North" }, [DESCRIPTION, field("Name", "name")]),
  editOf("site", "sites", {}, [field("City", "city"), field("Contact", "contact")]),
  editOf("constructeur", "constructeurs", {}, [field("Phone", "phone"), field("Email", "email")]),
  editOf("model_type", "model-types", { category: "piece" }, [DESCRIPTION, field("Name", "name")]),
  {
    name: "a part's suppliers",
    source: "pages/record/editing.tsx",
    make: (tool) => withPart(tool, { constructeurs: [{ constructeurId: "SKF", reference: "S-1", packSize: 5 }] }),
    open: opening(partPage, ({ part }) => `Edit: ${part.name}`),
    read: async (tool, made) => (await readPart(tool, made)).constructeurs,
    a: inTurn(pressing("Add a supplier"), picking("Supplier", "NTN")),
    meetings: [
      {
        b: typing({ "Supplier’s reference": "S-2" }),
        warns: /NTN/,
        gives: [{ name: "SKF", reference: "S-2", packSize: 5 }, { name: "NTN" }],
      },
    ],
  },
  {
    name: "a new part",
    source: "pages/record/editing.tsx",
    verb: "Create",
    make: async () => ({ reference: unique("R").replace(" ", "-") }),
    open: opening(() => "/pieces", "New part"),
    read: async (tool, { reference }) => namesOf((await tool("list_pieces", { reference })).items),
    a: (user, { reference }) => typing({ Name: "Alice’s", Reference: reference })(user),
    meetings: [
      {
        b: (user, { reference }) => typing({ Name: "Bruno’s", Reference: reference })(user),
        refuses: /“Alice’s” already has it/,
      },
    ],
  },
  {
    name: "a machine's copy",
    source: "pages/record/editing.tsx",
    verb: "Create",
    make: withMachine,
    open: opening(machinePage, ({ machine }) => `Duplicate: ${machine.name}`),
    read: async (tool, { machine }) => (await tool("list_machines", { name: `copy of ${machine.name}.` })).total,
    a: (user, { machine }) => typing({ Name: `Copy of ${machine.name}.` })(user),
    meetings: [{ gives: 2 }],
  },
  {
    name: "a deletion",
    source: "pages/record/deleting.tsx",
    verb: "Delete",
    make: withPart,
    open: opening(partPage, ({ part }) => `Delete: ${part.name}`),
    read: async (tool, made) => (await readPart(tool, made)).http,
    a: nothing,
    meetings: [
      {
        meanwhile: (tool, { part }) => tool("create_comment", { entityId: part.id, content: "Keep this one" }),
        warns: /Keep this one/,
        gives: 404,
      },
      { refuses: /It has been deleted/ },
    ],
  },
  {
    name: "a field's value",
    source: "pages/record/custom-fields.tsx",
    make: (tool) => withTypedPart(tool, 230),
    open: opening(partPage, "Edit: Volts"),
    read: readValues,
    a: typing({ Value: "400" }),
    meetings: [
      { b: typing({ Value: "690" }), warns: /400/, gives: ["Volts 690"] },
      { meanwhile: renameField, gives: ["Voltage 400"] },
    ],
  },
  {
    name: "a field's first value",
    source: "pages/record/custom-fields.tsx",
    make: withTypedPart,
    open: opening(partPage, "Edit: Volts"),
    read: readValues,
    a: typing({ Value: "400" }),
    meetings: [
      { b: typing({ Value: "690" }), warns: /400/, gives: ["Volts 690"] },
      { meanwhile: renameField, gives: ["Voltage 400"] },
    ],
  },
  {
    name: "a new field",
    source: "pages/record/custom-fields.tsx",
    make: withPart,
    open: opening(partPage, "Add a field"),
    read: readValues,
    a: typing({ Name: "Colour", Value: "red" }),
    meetings: [
      { b: typing({ Name: "Size", Value: "L" }), gives: ["Colour red", "Size L"] },
      { b: typing({ Name: "colour", Value: "blue" }), warns: /red/, gives: ["Colour blue"] },
    ],
  },
  {
    name: "a value's removal",
    source: "pages/record/custom-fields.tsx",
    verb: "Remove",
    make: (tool) => withTypedPart(tool, 230),
    open: opening(partPage, "Remove: Volts"),
    read: readValues,
    a: nothing,
    meetings: [
      {
        meanwhile: (tool, { part }) =>
          tool("upsert_custom_field_values", { entityId: part.id, fields: [{ name: "Volts", value: 400 }] }),
        warns: /400/,
        gives: [],
      },
    ],
  },
  {
    name: "a slot",
    source: "pages/record/slots.tsx",
    make: withSlot,
    open: opening(drivePage, "Edit: Bearing"),
    read: readSlots,
    a: picking("Part", "Belt"),
    meetings: [
      { b: typing({ Quantity: "2" }), gives: ["2 Belt"] },
      { b: picking("Part", "Pulley"), warns: /Belt/, gives: ["1 Pulley"] },
    ],
  },
  {
    name: "a new slot",
    source: "pages/record/slots.tsx",
    make: withSlot,
    open: opening(drivePage, "Add an item"),
    read: readSlots,
    a: picking("Part", "Belt"),
    meetings: [{ b: picking("Part", "Pulley"), gives: ["1 empty", "1 Belt", "1 Pulley"] }],
  },
  {
    name: "a slot's removal",
    source: "pages/record/slots.tsx",
    verb: "Remove",
    async make(tool) {
      const { drive } = await withSlot(tool);
      const { slots } = await tool("update_slots", {
        entityId: drive.id,
        slots: [{ add: true, selectedPieceId: "Belt" }],
      });
      return { drive, slotId: slots[0].slotId };
    },
    open: opening(drivePage, "Remove: Belt"),
    read: readSlots,
    a: nothing,
    meetings: [
      {
        meanwhile: (tool, { slotId }) => tool("update_slots", { slots: [{ slotId, selectedPieceId: "Pulley" }] }),
        warns: /Pulley/,
        gives: ["1 empty"],
      },
    ],
  },
  {
    name: "a link",
    source: "pages/record/links.tsx",
    make: withLink,
    open: opening(machinePage, "Edit: Belt"),
    read: readLinks,
    a: typing({ Position: "M1" }),
    meetings: [
      {
        b: typing({ Quantity: "3", "Serial number": "77" }),
        gives: [{ quantity: 3, overrides: { position: "M1", serialNumber: "77" } }],
      },
      { b: typing({ Position: "M2" }), warns: /M1/, gives: [{ overrides: { position: "M2" } }] },
    ],
  },
  {
    name: "a new link",
    source: "pages/record/links.tsx",
    make: withMachine,
    open: opening(machinePage, "Add an item"),
    read: async (tool, made) => namesOf(await readLinks(tool, made)),
    a: picking("Item", "Belt"),
    meetings: [{ b: picking("Item", "Pulley"), gives: ["Belt", "Pulley"] }],
  },
  {
    name: "a link's removal",
    source: "pages/record/links.tsx",
    verb: "Remove",
    make: withLink,
    open: opening(machinePage, "Remove: Belt"),
    read: readLinks,
    a: nothing,
    meetings: [
      {
        meanwhile: (tool, { link }) =>
          tool("update_machine_link", { linkId: link.linkId, overrides: { serialNumber: "SN-9" } }),
        warns: /SN-9/,
        gives: [],
      },
    ],
  },
  {
    name: "a model type's structure",
    source: "pages/record/model-type.tsx",
    verb: "Apply to all its items",
    previews: true,
    make: withTypedPart,
    open: opening(({ type }) => `/model-types/${type.id}`, "Edit slots and fields"),
    read: async (tool, { type }) =>
      namesOf((await tool("get_model_type", { modelTypeId: type.id })).structure.customFields),
    a: addingField("Amps"),
    meetings: [{ b: addingField("Watts"), warns: /Amps/, gives: ["Volts", "Amps", "Watts"] }],
  },
  {
    name: "a bulk edit",
    source: "pages/record/bulk-edit.tsx",
    verb: "Apply",
    previews: true,
    make: withPart,
    open: opening(({ part }) => `/pieces?name=${part.name}`, "Bulk edit"),
    read: readPart,
    a: typing({ "Change of price, in %": "10" }),
    meetings: [
      { b: typing({ "New unit": "box" }), gives: { prix: "11.00", unit: "box" } },
      { warns: /11\.00/, gives: { prix: "12.10" } },
    ],
  },
  {
    name: "a merge",
    source: "parts/merging.tsx",
    verb: "Merge",
    previews: true,
    make: async (tool) => ({ ...(await withPart(tool)), twin: await tool("create_piece", { name: unique("Twin") }) }),
    open: opening(partPage, ({ part }) => `Merge: ${part.name}`),
    read: async (tool, { part, twin }) => (await tool("get_piece", { pieceId: twin.id })).id === part.id,
    a: (user, { twin }) => picking("The duplicate, which goes", twin.name)(user),
    meetings: [
      {
        meanwhile: (tool, { twin }) => tool("update_piece", { pieceId: twin.id, prix: "99" }),
        warns: /99\.00/,
        gives: true,
      },
      { refuses: /Choose another record/ },
    ],
  },
  {
    name: "a comment",
    source: "parts/comments.tsx",
    make: withPart,
    open: opening(partPage, "Add a comment"),
    read: async (tool, made) => (await readComments(tool, made)).map(({ content }) => content),
    a: typing({ Text: "Worn" }),
    meetings: [{ b: typing({ Text: "Leaks" }), gives: ["Leaks", "Worn"] }],
  },
  {
    name: "a comment's resolution",
    source: "parts/comments.tsx",
    verb: "Resolve",
    async make(tool) {
      const made = await withPart(tool);
      await tool("create_comment", { entityId: made.part.id, content: "Worn" });
      return made;
    },
    open: opening(partPage, "Resolve"),
    read: readComments,
    a: nothing,
    meetings: [{ gives: [{ resolvedBy: "alice" }] }],
  },
  {
    name: "a document's name and place",
    source: "parts/documents.tsx",
    make: withDocument,
    open: opening(({ document }) => `/documents/${document.id}`, "Rename or move: notes.md"),
    read: (tool, { document }) => tool("read_document", { documentId: document.id }),
    a: typing({ Name: "alice.md" }),
    meetings: [
      { b: picking("Attached to", "Pulley"), gives: { name: "alice.md", attachedTo: { name: "Pulley" } } },
      { b: typing({ Name: "bruno.md" }), warns: /alice\.md/, gives: { name: "bruno.md" } },
    ],
  },
  {
    name: "a document's removal",
    source: "parts/documents.tsx",
    verb: "Remove",
    make: withDocument,
    open: opening(partPage, "Remove: notes.md"),
    read: readDocuments,
    a: nothing,
    meetings: [
      {
        meanwhile: (tool, { document }) => tool("update_document", { documentId: document.id, name: "keep.md" }),
        warns: /keep\.md/,
        gives: [],
      },
    ],
  },
  {
    name: "an upload",
    source: "parts/uploads.tsx",
    isOnPage: true,
    make: withPart,
    open: (user, made) => user.visit(partPage(made)),
    read: readDocuments,
    a: nothing,
    send: (user) => user.drop({ [`${user.name}.txt`]: `By ${user.name}` }),
    sendAgain: (user) => user.click("Try again"),
    saved: (user) => user.sees(`Attached: ${user.name}.txt`),
    meetings: [{ gives: ["alice.txt", "bruno.txt"] }],
  },
  {
    name: "an import",
    source: "pages/import/review.tsx",
    isOnPage: true,
    verb: "Import these rows",
    make: (tool) => withPart(tool, { reference: unique("I").replace(" ", "-") }),
    open: (user) => user.visit("/import"),
    read: readPart,
    a: importing("Price", "11"),
    saved: (user) => user.sees("The import is done"),
    meetings: [
      { b: importing("Unit", "box"), gives: { prix: "11.00", unit: "box" } },
      { b: importing("Price", "12"), warns: /11\.00/, gives: { prix: "12.00" } },
    ],
  },
  {
    name: "an undo",
    source: "parts/undo.tsx",
    verb: "Confirm the undo",
    async make(tool) {
      const made = await withPart(tool);
      await tool("update_piece", { pieceId: made.part.id, prix: "20" });
      return made;
    },
    open: opening(partPage, ({ part }) => `Undo: ${part.name}`),
    read: readPart,
    a: nothing,
    meetings: [
      { refuses: /already been undone/ },
      {
        meanwhile: (tool, { part }) => tool("update_piece", { pieceId: part.id, description: "Oiled" }),
        gives: { prix: "10.00", description: "Oiled" },
      },
      {
        meanwhile: (tool, { part }) => tool("update_piece", { pieceId: part.id, unit: "box" }),
        warns: /is now “box”/,
        gives: { prix: "10.00", unit: "box" },
      },
    ],
  },
];

function importing(column, value) {
  return async (user, { part }) => {
    await user.drop({ "parts.csv": `Name,Reference,${column}\n${part.name},${part.reference},${value}` });
    await user.sees(value, user.card("What would change"));
  };
}
