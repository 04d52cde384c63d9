// The parts of `troubleshoot` that read the plant. Each may be large, and then runs in a worker.
import type { Budget } from "../../../core/budget.js";
import type { Channel, ToolContext } from "../../../core/tool.js";
import type { Kernel } from "../../kernel/pipeline.js";
import { refuseLargeScan } from "../../kernel/plant-size.js";
import type { Reader } from "../../kernel/reader.js";
import { readPlant, type Services } from "../../kernel/tool.js";
import { pastRepairsOf } from "./past-repairs.js";
import { reportOn } from "./report.js";
import { sceneOf } from "./scene.js";

const STEPS = { scene: sceneOf, repairs: pastRepairsOf, report: reportOn };
type Steps = typeof STEPS;

export interface Step<Name extends keyof Steps = keyof Steps> {
  name: Name;
  input: Parameters<Steps[Name]>[1];
  tenantId: string;
  channel: Channel;
}

export function runStep<Name extends keyof Steps>(kernel: Kernel, step: Step<Name>, budget?: Budget) {
  // The type of a function that is picked by a name does not follow that name.
  const run = STEPS[step.name] as (reader: Reader, input: unknown) => Promise<Awaited<ReturnType<Steps[Name]>>>;
  return readPlant(kernel, { caller: step, channel: step.channel, budget }, async (reader) => {
    if (budget && step.name === "repairs") await refuseLargeScan(reader);
    return run(reader, step.input);
  });
}

export const stepsFor =
  (services: Services, { caller: { tenantId, id: callerId }, channel }: ToolContext) =>
  <Name extends keyof Steps>(name: Name, input: Step<Name>["input"]) => {
    const step = { name, input, tenantId, channel };
    const job = { lane: "read", tenantId, callerId, task: "troubleshootingStep", input: step } as const;
    return services.workers.whenLarge(job, (budget) => runStep(services, step, budget));
  };
