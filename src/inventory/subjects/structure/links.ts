import { z } from "zod";
import { at, gone } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { line, price, quantity } from "../../../core/inputs.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import { clip } from "../../../core/text.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { NewRow } from "../../kernel/edits.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import { paged, type Reader } from "../../kernel/reader.js";
import { readTool, writeTool } from "../../kernel/tool.js";
import { find, findEntity, recordId } from "../../search/find.js";
import { linkView, linkViews } from "./line-views.js";
import type { FilledLine } from "./lines.js";
import { filledLines, isLink, linesInOrder, OVERRIDES, rankAfterLast } from "./lines.js";

export const MOST_ENTRIES = 500;

const overrides = <Text extends z.ZodType>(optional: (input: z.ZodType<string>) => Text) =>
  z.strictObject({
    name: optional(line()),
    reference: optional(line()),
    prix: optional(price),
    position: optional(line()),
    serialNumber: optional(line()),
  });

type Overrides = Partial<Pick<Line, (typeof OVERRIDES)[number]>>;

/** Null in place of the whole object clears them all, and a blank clears one. */
const overrideColumns = (given: Overrides | null | undefined): Overrides =>
  Object.fromEntries(OVERRIDES.map((name) => [name, given === null || given?.[name] === "" ? null : given?.[name]]));

async function findLink(reader: Reader, linkId: string): Promise<FilledLine> {
  const [link] = filledLines(await reader.rows("lines", "id", [linkId]));
  if (link && isLink(link)) return link;
  throw gone(`Link not found: ${clip(linkId)}. list_machine_links gives each linkId.`);
}

async function linkReply(reader: Reader, link: Line, itemId: string) {
  return { ...linkView(link, (await reader.entities([itemId])).at(itemId)), machineId: link.ownerId };
}

export const linkTools = [
  readTool({
    name: "list_machine_links",
    description: "Lists the composants, pieces and products that a machine holds directly.",
    readsByKey: true,
    input: z.strictObject({ machineId: recordId, ...pagingInput }),
    async run(args, reader) {
      const machine = await find(reader, "machine", args.machineId);
      const { rows, total } = await paged(linesInOrder(reader, machine.id), args);
      return pageOf(await linkViews(reader, rows), total, args);
    },
  }),

  writeTool({
    name: "add_machine_links",
    description: "Puts existing composants, pieces or products in a machine, all or nothing. quantity defaults to 1.",
    onlyAdds: true,
    input: z.strictObject({
      machineId: recordId,
      links: z
        .array(
          z.strictObject({
            type: z.enum(PART_KINDS).optional(),
            entityId: recordId,
            quantity: quantity.optional(),
            overrides: overrides((input) => input.optional()).optional(),
          }),
        )
        .min(1)
        .max(MOST_ENTRIES),
    }),
    async run({ machineId, links }, work) {
      const machine = await find(work, "machine", machineId);
      const firstRank = await rankAfterLast(work, machine.id);
      const rows: NewRow<Line>[] = [];
      for (const [index, link] of links.entries()) {
        const item = await at(`links[${index}]`, () =>
          findEntity(work, PART_KINDS, { ...link, entityType: link.type }),
        );
        rows.push({
          id: newId("lnk"),
          ownerId: machine.id,
          rank: firstRank + index,
          type: item.kind,
          itemId: item.id,
          quantity: link.quantity ?? "1",
          required: 0,
          ...overrideColumns(link.overrides),
        });
      }
      return { machineId: machine.id, links: await linkViews(work, await work.insertAll("lines", rows)) };
    },
    idsOf: ({ links }) => links.map(({ linkId }) => linkId),
  }),

  writeTool({
    name: "update_machine_link",
    description: "Changes a link's quantity, or its overrides, which hold for that machine only; null clears one.",
    idempotent: true,
    input: z.strictObject({
      linkId: recordId,
      quantity: quantity.optional(),
      overrides: overrides((input) => input.nullable().optional())
        .nullable()
        .optional(),
    }),
    async run(args, work) {
      const patch = { quantity: args.quantity, ...overrideColumns(args.overrides) };
      const link = await findLink(work, args.linkId);
      return linkReply(work, await work.update("lines", link, patch), link.itemId);
    },
    idsOf: ({ linkId }) => [linkId],
  }),

  writeTool({
    name: "remove_machine_link",
    description: "Takes an item out of a machine. The item stays in the catalogue.",
    effect: "delete",
    input: z.strictObject({ linkId: recordId }),
    async run({ linkId }, work) {
      const link = await findLink(work, linkId);
      await work.remove("fieldValues", await work.rows("fieldValues", "linkId", [link.id]));
      await work.remove("lines", [link]);
      return { ...(await linkReply(work, link, link.itemId)), deleted: true };
    },
    idsOf: ({ linkId }) => [linkId],
  }),
];
