import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { messageOf, systemCodeOf } from "../../core/errors.js";
import { giveWay, STOP_SIGNALS } from "../../core/processes.js";
import { type ParseJob, type ParseMessage, tooMuchMemory } from "./run.js";

// The job runs in a thread so that this one stays free to watch the memory: a heap limit does not count buffers.
if (isMainThread) {
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  // A terminal or a service manager signals the whole group, and that must not pass for a fault of the file.
  for (const signal of STOP_SIGNALS) process.on(signal, () => {});
  process.once("message", (job: ParseJob) => {
    const { limits, givesWay } = job;
    if (givesWay) giveWay();
    const watch = setInterval(
      () => process.memoryUsage.rss() > limits.megabytes * 1024 * 1024 && send({ problem: tooMuchMemory(limits) }),
      20,
    );
    const send = (message: ParseMessage) => {
      clearInterval(watch);
      process.send?.(message);
    };
    new Worker(new URL(import.meta.url), {
      workerData: job,
      resourceLimits: { maxOldGenerationSizeMb: limits.megabytes * 0.75 },
    })
      .on("message", (value) => send({ value }))
      .on("error", (error) =>
        send({
          problem: systemCodeOf(error) === "ERR_WORKER_OUT_OF_MEMORY" ? tooMuchMemory(limits) : messageOf(error),
        }),
      );
  });
} else {
  const { module, input }: ParseJob = workerData;
  parentPort?.postMessage(await (await import(module)).default(input));
}
