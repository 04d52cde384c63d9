// Writes docs/tools.md, through the test that fails when that page is stale.

const SETS = { docs: "Docs", browse: "Browse", setup: "Set-up", edit: "Edit", undefined: "In every set" };

const INTRODUCTION = [
  "This page lists every tool with its arguments and the lowest [role](access.md#roles-and-scopes) that may run it, grouped by",
  "[toolset](protocol.md#toolsets). Use it when you call tools yourself, over MCP, [REST](rest.md) or the command line:",
  "",
  "```console",
  '$ millwright call get_machine \'{"machineId": "P-101"}\'',
  '{ "id": "mac_9cqxnd5wawjf", "type": "machine", "name": "Pompe de transfert", … }',
  "```",
  "",
  "An `…Id` argument that names a record takes its id, its reference or its name. A tool that deletes a record takes only",
  "the id. `npm test -- -u` generates this page from the tools' declarations.",
].join("\n");

const objectIn = (schema) => (schema.anyOf ?? [schema]).find(({ properties }) => properties);

function typeOf(schema) {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  return [schema.type]
    .flat()
    .map((type) => (type === "array" ? `list of ${typeOf(schema.items)}` : type))
    .join(" or ");
}

function notesOf({ description, minimum, maximum, maxItems, default: usual }, isRequired) {
  const range = maximum !== undefined && `${minimum} to ${maximum}`;
  const notes = [
    isRequired && "required",
    description,
    range,
    maxItems && `at most ${maxItems}`,
    usual !== undefined && `default ${usual}`,
  ];
  return notes.filter(Boolean).join("; ");
}

function rowsOf(schema, prefix = "") {
  if (schema.items) return rowsOf(schema.items, `${prefix.slice(0, -1)}[].`);
  const { properties = {}, required = [] } = objectIn(schema) ?? {};
  return Object.entries(properties).flatMap(([name, property]) => [
    `| \`${prefix}${name}\` | ${typeOf(property)} | ${notesOf(property, required.includes(name))} |`,
    ...rowsOf(property, `${prefix}${name}.`),
  ]);
}

function sectionOf({ name, description, inputSchema }, role) {
  const rows = rowsOf(inputSchema);
  const table =
    rows.length > 0 ? ["| Argument | Type | Notes |", "|---|---|---|", ...rows].join("\n") : "No arguments.";
  return `### ${name}\n\n${description} Needs \`${role}\`.\n\n${table}`;
}

export function toolReference(catalogue, tools) {
  const sets = Object.entries(SETS).map(([toolset, title]) => {
    const members = tools.filter(({ name }) => String(catalogue.peek(name).toolset) === toolset);
    return [`## ${title}`, ...members.map((tool) => sectionOf(tool, catalogue.peek(tool.name).role))].join("\n\n");
  });
  return `${["# Tool reference", INTRODUCTION, ...sets].join("\n\n")}\n`;
}
