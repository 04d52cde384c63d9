import type { Logger } from "../core/logger.js";

/**
 * As it loads on Node 20, or on a Node that is not LTS, oidc-provider prints that the runtime is unsupported. That is
 * worth knowing, but it names no effect and is not JSON, as the rest of the log is. So the log says it instead.
 */
export async function loadOAuthLibrary(logger: Logger): Promise<void> {
  const { warn } = console;
  let isUnsupported = false;
  console.warn = (...parts) => {
    if (String(parts[0]).includes("oidc-provider WARNING: Unsupported runtime")) isUnsupported = true;
    else warn(...parts);
  };
  await import("oidc-provider").finally(() => {
    console.warn = warn;
  });
  if (isUnsupported)
    logger.warn(
      { node: process.version },
      "The makers of the OAuth library, oidc-provider, support only LTS releases of Node from 22. Millwright tests sign-in on Node 20 too, but prefer one of those for a public server.",
    );
}
