/** When an export was made. Clocks differ and a long write ends late, so it also names the last change that it holds. */
export const stampText = (at: string, changeId: string | undefined) =>
  `${at.slice(0, 19)}Z${changeId ? ` after ${changeId}` : ""}`;

export const changeInStamp = (stamp: string) => /\bchg_[0-9a-z]{12}\b/.exec(stamp)?.[0];
