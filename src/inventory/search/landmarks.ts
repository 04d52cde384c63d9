// In "la pompe à côté du convoyeur 1", the conveyor only says where the pump is.
import { fold } from "../../core/text.js";
import type { Reader } from "../kernel/reader.js";
import { isTelling, typedWords } from "./machine-fit.js";
import { type Mention, machinesMentionedIn } from "./mentioned-machines.js";

const PLACING =
  /\b(?:a cote|pres|au[- ]dessus|en (?:amont|aval|face|sortie|entree)|apres|avant|derriere|devant|sous|qui alimente|next to|near|beside|opposite|above|under|upstream|downstream|after|before|behind|in front|feeding|that feeds)\b/;

export interface Subject extends Mention {
  /** No other machine was named, so the fault may be with a neighbour of this one. */
  isLandmark?: boolean;
}

/** The machine that a sentence is about, when it may name another as a landmark. */
export async function subjectOf(reader: Reader, text: string): Promise<Subject> {
  const folded = fold(text);
  const placing = PLACING.exec(folded);
  if (!placing) return machinesMentionedIn(reader, text);
  const before = folded.slice(0, placing.index);
  const after = folded.slice(placing.index + placing[0].length);
  const landmark = await machinesMentionedIn(reader, after);
  const firstWord = typedWords(after).find((word) => isTelling(word) || landmark.naming.has(word));
  if (landmark.machines.length === 0 || !landmark.naming.has(firstWord ?? "")) return machinesMentionedIn(reader, text);

  const subject = await machinesMentionedIn(reader, before);
  if (subject.machines.length === 0) return { ...(await machinesMentionedIn(reader, text)), isLandmark: true };
  const nearby = subject.machines.filter(({ siteId }) => landmark.machines.some((other) => other.siteId === siteId));
  const isOnOtherSite = subject.machines.every(({ siteId }) => landmark.siteIds?.includes(siteId ?? "") === false);
  return {
    ...subject,
    machines: nearby.length > 0 ? nearby : subject.machines,
    isSure: subject.isSure && !isOnOtherSite,
    naming: new Set([...subject.naming, ...landmark.naming, ...typedWords(placing[0])]),
  };
}
