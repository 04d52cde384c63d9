import { createHmac, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import { invalid } from "../core/errors.js";

const SHORTEST = 8;
const LONGEST = 200;

const argon2 = () => import("@node-rs/argon2");

export async function hashPassword(password: string): Promise<string> {
  if (password.length < SHORTEST || password.length > LONGEST) {
    throw invalid(
      `password must have ${SHORTEST} to ${LONGEST} characters`,
      password.length < SHORTEST
        ? { code: "TOO_SHORT", limit: SHORTEST, argument: "password" }
        : { code: "TOO_LONG", limit: LONGEST, argument: "password" },
    );
  }
  if (password !== password.trim() || /\p{Cc}/u.test(password)) {
    throw invalid(
      "password must not start or end with a space, nor hold control characters: no header can carry them",
      { code: "SPACED_PASSWORD", argument: "password" },
    );
  }
  return (await argon2()).hash(password.normalize("NFC"));
}

/** Checks passwords, and remembers a good one for a few minutes, since Argon2 is slow by design. */
export class PasswordChecker {
  readonly #secret = randomBytes(32);
  readonly #good = new LRUCache<string, true>({ max: 10_000, ttl: 300_000 });

  // The stored hash is part of the key, so a changed password is forgotten at once.
  #key(hash: string, password: string): string {
    return createHmac("sha256", this.#secret).update(`${hash}\n${password}`).digest("base64");
  }

  remembers(hash: string | undefined, password: string): boolean {
    return hash !== undefined && this.#good.has(this.#key(hash, password));
  }

  /** Without a hash it fails in the same time, so that timing does not tell which profiles exist. */
  async check(hash: string | undefined, password: string): Promise<boolean> {
    const library = await argon2();
    if (hash === undefined) return library.hash(password).then(() => false);
    const isGood = await library.verify(hash, password.normalize("NFC"));
    if (isGood) this.#good.set(this.#key(hash, password), true);
    return isGood;
  }
}
