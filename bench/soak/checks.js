import Big from "big.js";
import { groupBy } from "../../dist/core/lists.js";
import { verifyChains } from "../../dist/operations/verify.js";

const rowsOf = (database, table, columns) => database.read((db) => db.selectFrom(table).select(columns).execute());

function* lostOrUnaudited(answers, changes, audit) {
  const [stored, audited] = [new Set(changes.map(({ id }) => id)), new Set(audit.map(({ changeId }) => changeId))];
  for (const { tool, changeId } of answers.filter((answer) => answer.changeId)) {
    if (!stored.has(changeId)) yield `${changeId}, of ${tool}, was acknowledged and is lost`;
    if (!audited.has(changeId)) yield `${changeId}, of ${tool}, was acknowledged and is not in the audit`;
  }
  // Each agent tries until it is answered, so a change of theirs that nobody was told of was made twice.
  const acknowledged = new Set(answers.map(({ changeId }) => changeId));
  for (const { id, actorName } of changes)
    if (actorName !== "operator" && !acknowledged.has(id)) yield `${id} was made, and never acknowledged`;
  const entriesOf = groupBy(audit, ({ toolName }) => toolName);
  for (const [tool, { length }] of groupBy(answers, (answer) => answer.tool))
    if ((entriesOf.get(tool)?.length ?? 0) < length) yield `${tool} has more answers than audit entries`;
}

function* alwaysRefused(answers) {
  for (const [tool, some] of groupBy(answers, (answer) => answer.tool))
    if (some.every(({ refusal, changeId }) => refusal && !changeId)) yield `${tool} was refused every time`;
}

/** A write that was refused must have left nothing, and any other its rows, once. */
function* notMadeOnce(answers, movements, entities) {
  const rowsTagged = {
    movements: groupBy(movements, ({ note }) => note),
    pieces: groupBy(entities, ({ name }) => name),
  };
  for (const { tag, changeId, leaves = {} } of answers) {
    for (const [rows, count] of Object.entries(leaves)) {
      const [found, expected] = [rowsTagged[rows].get(tag)?.length ?? 0, changeId ? count : 0];
      if (found !== expected) yield `${tag} left ${found} ${rows}, and not ${expected}`;
    }
  }
}

function* unbalanced(stock, movements) {
  const gaps = new Map();
  const add = ({ ownerId, siteId }, amount) =>
    gaps.set(`${ownerId} at ${siteId}`, amount.plus(gaps.get(`${ownerId} at ${siteId}`) ?? 0));
  for (const level of stock) add(level, new Big(level.quantity));
  for (const movement of movements) add(movement, new Big(movement.delta).neg());
  for (const [place, gap] of gaps) if (!gap.eq(0)) yield `the level of ${place} is ${gap} off its movements`;
}

/** What is wrong with a plant, given every answer that its agents got, and a checkpoint from halfway. */
export async function problemsOf({ store, tenant }, answers, checkpoint) {
  const { records, calls } = store;
  const movements = await rowsOf(records, "movements", ["ownerId", "siteId", "delta", "note"]);
  const audit = await rowsOf(calls, "audit", ["toolName", "changeId"]);
  const { problems } = await verifyChains(store, tenant.id, checkpoint);
  return [
    ...lostOrUnaudited(answers, await rowsOf(records, "changes", ["id", "actorName"]), audit),
    ...alwaysRefused(answers),
    ...notMadeOnce(answers, movements, await rowsOf(records, "entities", ["name"])),
    ...unbalanced(await rowsOf(records, "stock", ["ownerId", "siteId", "quantity"]), movements),
    ...problems.map(({ chain, message }) => `the chain of the ${chain}: ${message}`),
  ];
}
