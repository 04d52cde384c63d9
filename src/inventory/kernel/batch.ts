import { z } from "zod";
import { asOf } from "../../core/dates.js";
import { at, invalid } from "../../core/errors.js";
import { line, nonEmpty } from "../../core/inputs.js";
import { filled, isObject, listed } from "../../core/lists.js";
import { quote } from "../../core/text.js";
import type { ToolContext } from "../../core/tool.js";
import { makeChange } from "./pipeline.js";
import { checkRules } from "./rules.js";
import { summaryOf } from "./summary.js";
import { inventoryTool, isStepTool } from "./tool.js";
import type { UnitOfWork } from "./unit-of-work.js";

const stepInput = z.strictObject({
  tool: line(),
  arguments: z.looseObject({}).optional(),
  as: nonEmpty(line(100)).optional(),
});

const placeOf = (index: number, tool: string) => `step ${index + 1}, steps[${index}] ${tool}`;

const labelOf = (as: string) => `$${as.replace(/^\$/, "")}`;

/** Every step is authorised and validated before any of them runs. */
function planStep({ tool: name, arguments: input, as }: z.output<typeof stepInput>, { permitted, call }: ToolContext) {
  const tool = permitted(name);
  if (!isStepTool(tool)) throw invalid(`${name} cannot be a step: steps are the inventory's single writes`);
  const args = asOf(call.approved?.askedAt, () => tool.parse(input));
  if (tool.step.isDryRun(args)) throw invalid("a step cannot be a preview: set dryRun on the whole call");
  return { name, args, as, run: tool.step.run };
}

/** Puts the id that an earlier step made wherever an argument that names a record says "$label". */
function withIds(value: unknown, argument: string, ids: Map<string, string | null>): unknown {
  if (Array.isArray(value)) return value.map((entry) => withIds(entry, argument, ids));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withIds(inner, name, ids)]));
  if (typeof value !== "string" || !value.startsWith("$") || !/Ids?$|^ids$|^constructeurs$/.test(argument))
    return value;
  const id = ids.get(value);
  if (id) return id;
  if (id === null) throw invalid(`${argument} ${quote(value)} names a step that did not make exactly one thing`);
  throw invalid(
    `${argument} ${quote(value)} is not the "as" of an earlier step. Those are: ${listed([...ids.keys()]) || "none"}`,
  );
}

type Step = ReturnType<typeof planStep>;

async function runSteps(work: UnitOfWork, steps: Step[]) {
  const labelled = new Map<string, string | null>();

  async function runStep({ name, args, as, run }: Step) {
    if (as && labelled.has(labelOf(as))) throw invalid(`as ${quote(as)} is already that of an earlier step`);
    const { ids, details } = await run(withIds(args, "", labelled), work);
    await checkRules(work);
    work.needs.add(name);
    const [id = null] = ids.length === 1 ? ids : [];
    if (as) labelled.set(labelOf(as), id);
    return { tool: name, ...filled({ as }), id, ...filled({ ids: id ? undefined : ids }), ...details };
  }

  const results = [];
  for (const [index, step] of steps.entries()) results.push(await at(placeOf(index, step.name), () => runStep(step)));
  return results;
}

export const applyChanges = inventoryTool({
  name: "apply_changes",
  role: "ROLE_TECHNICIEN",
  description:
    'Runs many inventory writes as one change, all or nothing. In an …Id argument, "$pump" is the id made by the step with as: "pump". dryRun runs it and rolls back. For 24 hours, the same idempotencyKey gives the first reply again.',
  effect: "write",
  toolset: "edit",
  usesWorker: "whenLarge",
  input: z.strictObject({
    steps: z.array(stepInput).min(1).max(500),
    dryRun: z.boolean().optional(),
    idempotencyKey: nonEmpty(line(200)).optional(),
    reason: line().optional(),
  }),
  async execute({ steps: given, dryRun, idempotencyKey: key, reason }, context, services) {
    const steps: Step[] = [];
    for (const [index, step] of given.entries())
      steps.push(await at(placeOf(index, step.tool), () => planStep(step, context)));
    const idempotency = key === undefined ? undefined : { key, request: steps };

    return makeChange(services, context, { tool: "apply_changes", dryRun, idempotency }, async (work) => {
      if (reason) work.reasons.push(reason);
      return { results: await runSteps(work, steps), summary: await summaryOf(work) };
    });
  },
});
