import type { Cause } from "../core/causes.js";
import type { ErrorCode } from "../core/errors.js";
import { because, ToolError } from "../core/errors.js";

export interface TaskRequest {
  /** Each answer repeats it. Node and preloaded modules send messages of their own on the same channel. */
  taskId: string;
  task: string;
  input: unknown;
  /** What the worker opens. It is sent, and not put in its arguments, because the URL holds a password. */
  setting: WorkerSetting;
}

export interface WorkerSetting {
  home: string;
  database?: string;
  embeddings?: string;
}

interface SentError {
  code?: ErrorCode;
  message: string;
  stack?: string;
  cause?: string;
  details?: Record<string, string>;
  causes?: Cause[];
}

export type TaskNews = { progress: string } | { result: unknown } | { error: SentError };

export type TaskMessage = TaskNews & Pick<TaskRequest, "taskId">;

export function sendable(error: unknown): SentError {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message, stack, cause } = error;
  return {
    ...(error instanceof ToolError && { code: error.code, details: error.details, causes: error.causes }),
    message,
    stack,
    cause: cause ? String(cause) : undefined,
  };
}

export const received = ({ code, message, stack, cause, details, causes = [] }: SentError): Error =>
  code
    ? because(new ToolError(code, message, { cause, details }), ...causes)
    : Object.assign(new Error(message, { cause }), { stack });
