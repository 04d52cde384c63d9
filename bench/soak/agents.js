// What each agent of the soak does in a turn. `send` tries until it has an answer, as a careful client does.

export const SITES = ["North", "South"];
export const PARTS = Array.from({ length: 30 }, (_, place) => `P-${place}`);
export const MACHINES = ["Press", "Lathe", "Oven"];

const level = ({ anyOf }) => ({ itemId: anyOf(PARTS), siteId: anyOf(SITES) });

/** A write that moves stock bears a `tag`, by which the ledger shows whether it was made once. */
export const AGENTS = {
  storekeeper({ send, dice, tag }) {
    const { itemId, siteId } = level(dice);
    const move = dice.anyOf([
      { delta: 1 + dice.below(5) },
      { delta: -0.5 - dice.below(4) },
      { count: 20 + dice.below(20) },
      { delta: 1, toSiteId: SITES.find((site) => site !== siteId) },
    ]);
    return send("adjust_stock", { itemId, siteId, ...move, note: tag }, { movements: move.toSiteId ? 2 : 1 });
  },

  technician: ({ send, dice, tag }) =>
    send("log_intervention", { machineId: dice.anyOf(MACHINES), text: tag, parts: [{ ...level(dice), quantity: 1 }] }),

  planner: ({ send, dice, tag }) =>
    send(
      "apply_changes",
      {
        steps: [
          { tool: "create_piece", arguments: { name: tag }, as: "new" },
          { tool: "adjust_stock", arguments: { itemId: "$new", siteId: dice.anyOf(SITES), count: 3 } },
          { tool: "update_piece", arguments: { pieceId: dice.anyOf(PARTS), description: tag } },
        ],
      },
      { pieces: 1 },
    ),

  async regretful({ send, dice }) {
    const receipt = await send("adjust_stock", { ...level(dice), delta: 2 });
    if (receipt) await send("undo_change", { changeIds: [receipt.changeId] });
  },

  importer({ send, dice, tag }) {
    const rows = Array.from({ length: 200 }, (_, place) => `${tag};${tag}-${place};${dice.below(9)}`);
    return send(
      "import_table",
      { as: "pieces", site: SITES[0], csv: ["Name;Reference;Stock", ...rows].join("\n") },
      { pieces: rows.length },
    );
  },

  /** Its writes wait for a person, who approves each. */
  held: ({ propose, dice, tag }) => propose("adjust_stock", { ...level(dice), delta: 1, note: tag }, { movements: 1 }),

  reader: ({ send, dice }) =>
    send(
      ...dice.anyOf([
        ["search_inventory", { query: dice.anyOf(PARTS) }],
        ["list_stock", level(dice)],
        ["list_movements", { groupBy: "site" }],
      ]),
    ),
};
