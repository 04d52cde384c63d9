import { PasswordChecker } from "../access/passwords.js";
import { rateLimited } from "../core/errors.js";
import type { Verdict } from "../core/rate-limiter.js";
import { KeyedSemaphore } from "../core/semaphore.js";
import type { SlidingWindow } from "./sliding-window.js";

const WRONG_PASSWORDS_A_MINUTE = 5;

function enforce({ allowed, retryAfterSeconds = 60 }: Verdict): void {
  if (!allowed) throw rateLimited(retryAfterSeconds, "too many wrong passwords from this address");
}

/** Checks passwords under the sign-in limit. */
export class SignInLimit {
  readonly #window: SlidingWindow;
  readonly #passwords = new PasswordChecker();
  readonly #checks = new KeyedSemaphore();

  constructor(window: SlidingWindow) {
    this.#window = window;
  }

  /** There is no address on stdio, and no limit: whoever starts that process can open the database anyway. */
  async accepts(hash: string | undefined, password: string, address: string | undefined): Promise<boolean> {
    const remembered = () => this.#passwords.remembers(hash, password);
    if (address === undefined) return remembered() || this.#passwords.check(hash, password);

    const key = `sign-in ${address}`;
    const stillAllowed = async () => enforce(await this.#window.peek(key, WRONG_PASSWORDS_A_MINUTE));
    // While guesses are being checked even a remembered password queues, or it could be found among parallel ones.
    if (!this.#checks.isBusy(key) && remembered()) return stillAllowed().then(() => true);

    return this.#checks.run(key, async () => {
      await stillAllowed();
      if (remembered()) return true;
      const isGood = await this.#passwords.check(hash, password);
      // Another process may have used up the limit during the check.
      if (isGood) await stillAllowed();
      else enforce(await this.#window.consume(key, WRONG_PASSWORDS_A_MINUTE));
      return isGood;
    });
  }
}
