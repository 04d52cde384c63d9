import { createHash, hash, randomBytes, randomInt } from "node:crypto";

const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const ID_LENGTH = 12;

/** The kind's prefix, then 60 random bits. */
export function newId(prefix: string): string {
  // Joined, not added letter by letter, which would keep each id in memory as a chain of pieces.
  const parts = [prefix, "_"];
  for (let i = 0; i < ID_LENGTH; i++) parts.push(ALPHABET.charAt(randomInt(ALPHABET.length)));
  return parts.join("");
}

/** The same for the same `seed`. */
export function idMadeFrom(prefix: string, seed: string): string {
  const bytes = createHash("sha256").update(seed).digest().subarray(0, ID_LENGTH);
  return `${prefix}_${[...bytes].map((byte) => ALPHABET.charAt(byte % ALPHABET.length)).join("")}`;
}

/** A new id of the same kind. */
export const newIdLike = (id: string) => newId(id.slice(0, id.indexOf("_")));

export const looksLikeId = (text: string) => /^[a-z]{3}_[0-9a-z]{12}$/.test(text);

/** Finds every id in a text. */
export const IDS = /\b[a-z]{3}_[0-9a-z]{12}\b/g;

export const newSecret = (bytes = 32) => randomBytes(bytes).toString("base64url");

export const sha256 = (content: string | Uint8Array) => hash("sha256", content);
