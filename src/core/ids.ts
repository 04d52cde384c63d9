import { createHash, randomBytes, randomInt } from "node:crypto";

const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** The kind's prefix, then 60 random bits. */
export function newId(prefix: string): string {
  // Joined, not added letter by letter, which would keep each id in memory as a chain of pieces.
  const parts = [prefix, "_"];
  for (let i = 0; i < 12; i++) parts.push(ALPHABET.charAt(randomInt(ALPHABET.length)));
  return parts.join("");
}

/** A new id of the same kind. */
export const newIdLike = (id: string) => newId(id.slice(0, id.indexOf("_")));

export const looksLikeId = (text: string) => /^[a-z]{3}_[0-9a-z]{12}$/.test(text);

/** Finds every id in a text. */
export const IDS = /\b[a-z]{3}_[0-9a-z]{12}\b/g;

export const newSecret = (bytes = 32) => randomBytes(bytes).toString("base64url");

export const sha256 = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex");
