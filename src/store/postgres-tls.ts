// What `sslmode` and its kin mean to libpq, so that a URL that psql takes works here too. The driver's own
// `uselibpqcompat` reads no PG* variable, and never tries a second way in as `prefer` and `allow` do.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { systemCodeOf, ToolError } from "../core/errors.js";
import type { ServerFacts } from "./database.js";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"];
const SETTINGS = ["ssl", "sslmode", "sslrootcert", "sslcert", "sslkey", "uselibpqcompat"];
/** The driver's older `ssl=`. */
const MODE_OF_SSL: Record<string, string> = { 0: "disable", false: "disable", "no-verify": "no-verify" };

/** One way to connect, and what it makes sure of. */
export interface Transport {
  security: ServerFacts["security"];
  ssl: ConnectionOptions | false;
}

export interface TlsPlan {
  /** Without the settings of TLS, which the driver would read its own way. */
  connectionString: string;
  /** Undefined when none is set. */
  mode: string | undefined;
  /** In the order to try. */
  transports: Transport[];
}

const PLAIN: Transport = { security: "plain", ssl: false };

function contentOf(setting: string, file: string | undefined): string | undefined {
  try {
    return file && readFileSync(file, "utf8");
  } catch (error) {
    throw new ToolError(
      "UNAVAILABLE",
      `The file of ${setting} cannot be read (${systemCodeOf(error)}). Check its path.`,
    );
  }
}

function usualRootFile(): string | undefined {
  const { APPDATA = "" } = process.env;
  const folder = process.platform === "win32" ? join(APPDATA, "postgresql") : join(homedir(), ".postgresql");
  return [join(folder, "root.crt")].find((file) => existsSync(file));
}

function modeOf(query: URLSearchParams): string | undefined {
  const ssl = query.get("ssl");
  // The driver verifies when a URL asks for TLS without naming a mode, and such URLs stay as safe.
  const asksForTls = ["sslrootcert", "sslcert", "sslkey"].some((name) => query.get(name));
  const implied = asksForTls ? "verify-full" : ssl && (MODE_OF_SSL[ssl] ?? "verify-full");
  const direct = query.get("sslnegotiation") === "direct" ? "verify-full" : undefined;
  const mode = query.get("sslmode") || implied || process.env.PGSSLMODE || direct;
  if (mode === undefined || MODES.includes(mode)) return mode;
  throw new ToolError("VALIDATION", "sslmode must be disable, allow, prefer, require, verify-ca or verify-full.");
}

function encrypted(mode: string | undefined, query: URLSearchParams): Transport {
  const setting = (name: string) => query.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const own = { cert: contentOf("sslcert", setting("sslcert")), key: contentOf("sslkey", setting("sslkey")) };
  const unchecked: Transport = { security: "encrypted", ssl: { ...own, rejectUnauthorized: false } };
  if (mode === undefined || mode === "no-verify") return unchecked;

  const root = setting("sslrootcert") ?? usualRootFile();
  const ca = root === "system" ? undefined : contentOf("sslrootcert", root);
  if (ca && mode !== "verify-full")
    return { security: "authority", ssl: { ...own, ca, checkServerIdentity: () => undefined } };
  // Anyone can get a certificate from a public authority, so with those the name is always checked.
  return root || mode.startsWith("verify-") ? { security: "authority and name", ssl: { ...own, ca } } : unchecked;
}

export function tlsPlanOf(url: string): TlsPlan {
  // Not through `URL`, which refuses the empty host that a socket's address may have.
  const [address = "", ...rest] = url.split("?");
  const pairs = rest.join("?").split("&");
  const query = new URLSearchParams(pairs.join("&"));
  const kept = pairs.filter((pair) => pair && !SETTINGS.includes(pair.split("=")[0] ?? ""));
  const connectionString = kept.length > 0 ? `${address}?${kept.join("&")}` : address;

  const mode = modeOf(query);
  if (mode === "disable") return { connectionString, mode, transports: [PLAIN] };
  const tls = encrypted(mode, query);
  const transports = mode === "allow" ? [PLAIN, tls] : (mode ?? "prefer") === "prefer" ? [tls, PLAIN] : [tls];
  return { connectionString, mode, transports };
}
