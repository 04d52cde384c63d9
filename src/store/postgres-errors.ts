// Says what PostgreSQL refused, and what to do. Its own words never hold the password, and the URL is never repeated.
import pg from "pg";
import { messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { waitedTooLong } from "../core/semaphore.js";

const LOCK_NOT_AVAILABLE = "55P03";
const NO_RULE_LETS_IN = "28000";
const NOT_IN_ENCODING = "22P05";
/** SQLSTATE classes: connection, rollback by the server, resources, shutdown, system. */
const OUTAGE_STATES = /^(08|40|53|57|58)/;

export const GRANT_ROWS = "grant select, insert, update, delete on all tables in schema SCHEMA to ROLE";
export const CREATE_UTF8 = "create database NEW owner ROLE encoding 'UTF8' locale 'C' template template0";
const NO_SCHEMA =
  "Set search_path to a schema that exists, and have its owner run: grant usage on schema SCHEMA to ROLE";

const SET_UP_REMEDIES: Record<string, string> = {
  "42501": `Even a read is written to the audit. Have the tables' owner run: ${GRANT_ROWS}`,
  "3F000": NO_SCHEMA,
  "25006":
    "Even a read is written to the audit. Connect to the primary, with default_transaction_read_only off, and try again",
};

function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return error.severity === "FATAL" || OUTAGE_STATES.test(systemCodeOf(error));
  // The driver reports a lost or slow connection as a plain Error, known only by its text.
  return (
    /^E(CONN|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN)/.test(systemCodeOf(error)) ||
    /Connection terminated|not queryable|timeout exceeded when trying to connect/.test(messageOf(error))
  );
}

function notStorable(error: unknown, encoding: string): ToolError {
  // The server's message is in its own language, but for the bytes.
  const bytes = (messageOf(error).match(/0x[\da-f]{2}/g) ?? []).map(Number);
  return new ToolError(
    "VALIDATION",
    `Validation failed: the database's encoding, ${encoding}, has no "${Buffer.from(bytes)}". Write it another way, or have the database moved to UTF8: millwright doctor says how.`,
  );
}

export function translated(error: unknown, encoding: string): unknown {
  const code = systemCodeOf(error);
  if (code === LOCK_NOT_AVAILABLE) return waitedTooLong();
  if (code === NOT_IN_ENCODING) return notStorable(error, encoding);
  const unavailable = (why: string) =>
    new ToolError("UNAVAILABLE", `Storage is unavailable: ${why}.`, { cause: error });
  // It counts bytes for characters, so `substr` may cut one in half.
  if (code === "22021" && encoding === "SQL_ASCII")
    return unavailable("this needs a database in UTF8, and not SQL_ASCII. millwright doctor says how to move it");
  if (SET_UP_REMEDIES[code]) return unavailable(`${messageOf(error)}. ${SET_UP_REMEDIES[code]}`);
  return isOutage(error) ? unavailable("the database is down or full. Try again") : error;
}

export const lacksTls = (error: unknown) => messageOf(error) === "The server does not support SSL connections";

/** The server turned down this way in, and may take another. A bad certificate is never a reason to do without TLS. */
export const refusesTransport = (error: unknown) =>
  lacksTls(error) || systemCodeOf(error) === NO_RULE_LETS_IN || /^(ERR_SSL_|EPROTO)/.test(systemCodeOf(error));

function connectionRemedy(error: unknown, mode: string | undefined): string {
  const code = systemCodeOf(error);
  if (lacksTls(error)) return "Turn ssl on in the server, or set sslmode=disable if the network is trusted";
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID")
    return "Connect by the name in its certificate, or set sslmode=verify-ca with sslrootcert";
  if (code === "CERT_HAS_EXPIRED") return "Have the server's certificate renewed";
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return "Add sslrootcert=FILE with the certificate of its authority. sslmode=require with no such file encrypts without checking";
  if (code === NO_RULE_LETS_IN && mode === "disable")
    return "The server may demand TLS: set sslmode=require. Otherwise check the role's name, and pg_hba.conf";
  if (code === NO_RULE_LETS_IN) return "Check the role's name, and have pg_hba.conf let it in from this host";
  if (code === "28P01" || messageOf(error).startsWith("SASL")) return "Check the role's name and password";
  if (code === "42501") return "Have the database's owner run: grant connect on database NAME to ROLE";
  if (code === "3D000") return `Check the database's name, or have it made: ${CREATE_UTF8}`;
  if (code === "ERR_INVALID_URL") return "In a password, write # as %23, / as %2F and ? as %3F";
  return "Check its address, usually MILLWRIGHT_DATABASE_URL";
}

export const cannotConnect = (error: unknown, mode: string | undefined) =>
  new ToolError(
    "UNAVAILABLE",
    `Cannot connect to PostgreSQL: ${messageOf(error) || systemCodeOf(error)}. ${connectionRemedy(error, mode)}.`,
  );
