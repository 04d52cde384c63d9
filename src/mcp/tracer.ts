import {
  type Attributes,
  type Context,
  context,
  isSpanContextValid,
  ProxyTracer,
  propagation,
  type Span,
  SpanKind,
  SpanStatusCode,
  type TextMapGetter,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { VERSION } from "../core/version.js";

/** What W3C allows for baggage, the longest of its fields. Nothing else bounds a value in `_meta`. */
const LONGEST_FIELD = 8192;

/** Where a caller may have written `traceparent`. */
interface Carriers {
  headers?: Headers;
  meta?: Record<string, unknown>;
}

const fromHeaders: TextMapGetter<Headers> = {
  keys: (headers) => [...headers.keys()],
  get: (headers, key) => headers.get(key) ?? undefined,
};

const fromMeta: TextMapGetter<Record<string, unknown>> = {
  keys: Object.keys,
  get(meta, key) {
    const value = meta[key];
    return typeof value === "string" && value.length <= LONGEST_FIELD ? value : undefined;
  },
};

/** Undefined while no SDK is registered. It is asked at each request, since a host may register one at any time. */
export function registeredTracer(): Tracer | undefined {
  const tracer = trace.getTracer("millwright", VERSION);
  return tracer instanceof ProxyTracer ? undefined : tracer;
}

/** Its parent is the first of `_meta`, the headers and the active span. The transport's span is linked if it is another. */
export function startServerSpan(
  tracer: Tracer,
  name: string,
  attributes: Attributes,
  { headers, meta }: Carriers,
): { span: Span; inside: Context } {
  const ambient = context.active();
  const sent = headers ? propagation.extract(ambient, headers, fromHeaders) : ambient;
  const parent = meta ? propagation.extract(sent, meta, fromMeta) : sent;
  const transport = trace.getSpanContext(ambient) ?? trace.getSpanContext(sent);
  const isLinked =
    transport && isSpanContextValid(transport) && transport.spanId !== trace.getSpanContext(parent)?.spanId;
  const links = isLinked ? [{ context: transport }] : [];
  const span = tracer.startSpan(name, { kind: SpanKind.SERVER, attributes, links }, parent);
  return { span, inside: trace.setSpan(parent, span) };
}

/** The conventions would describe the status with the error's message, but messages quote arguments. */
export function markFailed(span: Span, errorType: string): void {
  span.setAttribute("error.type", errorType).setStatus({ code: SpanStatusCode.ERROR });
}
