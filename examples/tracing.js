// Turns traces on, and writes each span to stderr as a line of JSON. It is loaded before the program:
//   node --import ./examples/tracing.js bin/millwright.js serve
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const lineOf = (span) =>
  JSON.stringify({
    span: span.name,
    traceId: span.spanContext().traceId,
    spanId: span.spanContext().spanId,
    parentId: span.parentSpanContext?.spanId,
    durationMs: span.duration[0] * 1e3 + span.duration[1] / 1e6,
    attributes: span.attributes,
  });

// Not stdout, which carries the protocol on stdio.
const toStderr = {
  export: (spans, done) => process.stderr.write(`${spans.map(lineOf).join("\n")}\n`, () => done({ code: 0 })),
  shutdown: async () => {},
};

// For a collector, put `new OTLPTraceExporter()` here: see docs/traces.md.
const exporter = toStderr;

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
provider.register();

// Millwright handles the signals and finishes its calls. The last batch leaves after that.
process.once("beforeExit", () => provider.shutdown().catch((error) => console.error(`Spans were lost: ${error}`)));
