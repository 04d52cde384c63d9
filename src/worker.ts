// The entry of a worker process. It is wired as the server is, and runs the tasks that would hold the server up.

import { App } from "./app.js";
import { ToolError } from "./core/errors.js";
import { STOP_SIGNALS } from "./core/processes.js";
import type { Progress, ToolCall } from "./core/tool.js";
import type { DocumentScope } from "./inventory/subjects/documents/searching.js";
import { searchableDocuments } from "./inventory/subjects/documents/searching.js";
import type { BlobKey } from "./inventory/subjects/documents/stored-text.js";
import { runStep, type Step } from "./inventory/subjects/troubleshooting/steps.js";
import type { CorpusName } from "./search/indexing.js";
import type { RankRequest } from "./search/passage-index.js";
import type { TaskNews, TaskRequest, WorkerSetting } from "./workers/messages.js";
import { sendable } from "./workers/messages.js";

let opened: App | undefined;

async function appOf(setting: WorkerSetting): Promise<App> {
  opened ??= await App.open(setting).catch((cause) => {
    // Its own message is for an operator, and may name the database's address.
    throw new ToolError("UNAVAILABLE", "Storage is unavailable: a worker cannot open the database. Try again.", {
      cause,
    });
  });
  return opened;
}

const backup = () => import("./operations/backup.js");

const TASKS: Record<string, (input: never, setting: WorkerSetting, progress: Progress) => Promise<unknown>> = {
  open: async (_, setting) => void (await appOf(setting)),
  async call(call: ToolCall, setting) {
    const { gate } = await appOf(setting);
    return gate.narrowed(call.toolsets).resume(call);
  },
  index: async (corpus: CorpusName, setting) => (await (await appOf(setting)).indexOf(corpus)).refresh(),
  rank: async ({ corpus, request }: { corpus: CorpusName; request: RankRequest }, setting) =>
    (await (await appOf(setting)).indexOf(corpus)).rank(request),
  searchableDocuments: async (scope: DocumentScope, setting) =>
    searchableDocuments((await appOf(setting)).inventory, scope),
  troubleshootingStep: async (step: Step, setting) => runStep((await appOf(setting)).inventory, step),
  async readAgain(key: BlobKey, setting) {
    const { readAgain } = await import("./inventory/subjects/documents/reading-steps.js");
    return readAgain((await appOf(setting)).store.records, key);
  },
  backUp: async (draft: string, { home }, progress) => (await backup()).writeBackup(home, draft, progress),
  restore: async (files: { file: string; draft: string }, setting, progress) =>
    (await backup()).restoreDraft(files, setting, progress),
  demo: async (_, setting) => (await import("./operations/demo-plant.js")).loadDemoPlant(await appOf(setting)),
};

process.on("message", async ({ taskId, task, input, setting }: TaskRequest) => {
  const send = (news: TaskNews) => process.send?.({ taskId, ...news });
  try {
    const run = TASKS[task];
    if (!run) throw new Error(`A worker has no task ${task}.`);
    send({ result: await run(input as never, setting, (progress) => send({ progress })) });
  } catch (error) {
    send({ error: sendable(error) });
  }
});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// A terminal or a service manager signals the whole group, and the server lets its calls finish first.
for (const signal of STOP_SIGNALS) process.on(signal, () => {});
