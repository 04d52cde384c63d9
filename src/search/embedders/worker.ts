// The entry of the process that runs a local model.

import { messageOf } from "../../core/errors.js";
import { giveWay } from "../../core/processes.js";
import { ModelUnavailable } from "./embedder.js";
import type { ModelSource, WorkerMessage, WorkerRequest } from "./local.js";
import { loadModel } from "./model.js";
import { HubModel, type OnDownload, weightsOfFolder } from "./model-files.js";
import { loadRuntime } from "./runtime.js";

const PROGRESS_EVERY_MS = 2000;

const { folder, hubId }: ModelSource = JSON.parse(process.argv[2] ?? "");
const send = (message: WorkerMessage) => process.send?.(message);

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

let reportedAt = Number.NEGATIVE_INFINITY;
const reportDownload: OnDownload = (file, received, total) => {
  const isLargeAndDone = received === total && megabytes(total) > 0;
  if (performance.now() - reportedAt < PROGRESS_EVERY_MS && !isLargeAndDone) return;
  reportedAt = performance.now();
  const share = total ? `, ${Math.floor((100 * received) / total)}% of ${megabytes(total)} MB` : "";
  send({ downloading: file + share });
};

async function load() {
  // Before any download, which would be of no use without it.
  const runtime = await loadRuntime();
  const weights = hubId ? await new HubModel(hubId, folder, reportDownload).weights() : weightsOfFolder(folder);
  send({ stage: "loading" });
  const embed = await loadModel(runtime, folder, weights);
  send({ stage: "ready" });
  return embed;
}

function fail(error: unknown): void {
  send({ failed: messageOf(error), advice: error instanceof ModelUnavailable ? error.advice : undefined });
}

giveWay();
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// Ctrl-C reaches the whole process group, and the server decides when this ends.
for (const signal of ["SIGINT", "SIGBREAK"]) process.on(signal, () => {});

const model = load();
let line: Promise<unknown> = model;
line.catch(fail);

process.on("message", ({ id, texts }: WorkerRequest) => {
  line = line.then(async () => {
    const embed = await model;
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await embed(text));
    send({ id, vectors });
  });
  line.catch(fail);
});
