// A new database must be UTF8. One that an earlier version filled may not be, and stays in use: what a user writes is
// stored exactly or refused, and only what Millwright derives or looks for is fitted to the encoding.
import { createSinglebyteDecoder } from "@exodus/bytes/single-byte.js";

const CHARSETS: Record<string, string> = { LATIN1: "iso-8859-1", LATIN2: "iso-8859-2", LATIN9: "iso-8859-15" };
/** Ends the range of all keys that start alike. */
const LAST_CHARACTER = "\u{10ffff}";
/** ASCII's own stand-in. Unlike "?", it is in no name, so a look-up finds nothing by it. */
const SUBSTITUTE = "\x1a";

/** Undefined for an encoding that takes any text. */
export function fitterFor(encoding: string): ((text: string) => string) | undefined {
  if (encoding === "UTF8" || encoding === "SQL_ASCII") return undefined;
  const charset = /^WIN125\d$/.test(encoding) ? `windows-${encoding.slice(3)}` : CHARSETS[encoding];
  if (!charset) return (text) => text.replaceAll(LAST_CHARACTER, "\x7f");

  const upperHalf = createSinglebyteDecoder(charset, true)(Uint8Array.from({ length: 128 }, (_, byte) => 128 + byte));
  // The decoder fills the holes of a Windows code page with control characters, which PostgreSQL does not.
  const held = [...upperHalf].filter((character) => character >= "\xa0" && character !== "\ufffd");
  const fitted = new Map(held.map((character) => [character, character])).set(LAST_CHARACTER, held.at(-1) ?? "\x7f");
  return (text) => text.replace(/\P{ASCII}/gu, (character) => fitted.get(character) ?? SUBSTITUTE);
}
