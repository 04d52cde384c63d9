import pTimeout from "p-timeout";

/** The result of `work`, or undefined once `milliseconds` have passed. The work itself goes on. */
export const within = <T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> =>
  pTimeout(work, { milliseconds, message: false });
