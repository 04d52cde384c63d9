// The columns of an old system's history, by their usual French and English headers.
import { distinct, listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { LOG_FIELDS, type LogField } from "../../sheets/fields.js";
import { BadFile } from "../../sheets/problems.js";
import { columnsNamed, LEFT_OUT } from "../parse/asked-columns.js";
import { type Column, shown } from "../parse/columns.js";
import { keyOf } from "../parse/headers.js";

/** Of several headers for one field, the first listed is taken. */
const USUAL: Partial<Record<LogField, string>> = {
  reference: `reference, n° OT, no OT, numéro OT, OT, n° BT, BT, n° intervention, numéro intervention, code intervention,
    ordre de travail, bon de travail, work order, work order number, work order no, work order id, WO, WO number, WO no,
    job number, ticket, numéro, n°, id`,
  machine: `code équipement, code machine, référence machine, référence équipement, n° équipement, machine id, machine code,
    machine reference, equipment id, equipment code, equipment number, asset id, asset code, asset number, asset tag, tag,
    machine, équipement, equipment, asset, matériel, libellé équipement, nom équipement, nom machine, machine name,
    equipment name, asset name`,
  site: "site, usine, établissement, plant",
  at: `at, date, date intervention, date heure, date panne, date réalisation, date début, début, date done, work date,
    start date, started, start, date completed, completed, completed on, completion date, date fin, fin, date clôture,
    closed, date closed, end date`,
  time: "time, heure, heure début, start time",
  text: `text, texte, description, libellé, libellé intervention, intervention, objet, titre, title, summary, symptôme,
    code défaut, code panne, code erreur, code alarme, fault code, failure code, error code, alarm code, problem code,
    symptom, problème, problem, panne, défaut, fault, failure, constat, cause, diagnostic, remède, remedy, solution,
    resolution, action, action corrective, action taken, travaux, travaux réalisés, travaux effectués, work done,
    work performed, compte rendu, rapport, commentaire, comment, observation, remarque, note`,
  kind: "kind, type, type intervention, type OT, type maintenance, type travaux, nature, nature intervention, work type, maintenance type, job type, WO type",
  by: "by, intervenant, technicien, opérateur, réalisé par, fait par, technician, done by, performed by, completed by, engineer, assigned to",
  item: `item, item id, code article, code organe, organe, composant, pièce, pièce défaillante, article, component, part,
    part number, failed part, failed item`,
  downtimeMinutes:
    "downtime, down time, arrêt, temps arrêt, durée arrêt, arrêt machine, arrêt production, immobilisation, indisponibilité",
  labourMinutes:
    "labour, labor, labour time, labor time, main oeuvre, MO, temps MO, temps main oeuvre, temps passé, temps intervention, durée intervention, time spent, durée, duration, temps",
  partsCost: "parts cost, coût pièces, coût articles, coût matière, coût fournitures, montant pièces, material cost",
  otherCost:
    "other cost, autres coûts, autres frais, coût sous-traitance, sous-traitance, coût externe, external cost, contractor cost, coût MO, coût main oeuvre, labour cost, labor cost",
  totalCost: "total cost, coût total, montant total, coût, cost, montant, total",
  meter: "meter, meter reading, compteur, relevé compteur, index compteur, compteur horaire, running, hour meter",
  routine: "routine",
  status: "status, statut, état, état OT, statut OT",
};

const UNITS = /\b(?:en |in )?(?:(min|mn|minute)|(h|hr|hrs|heure|hour)|eur|euro|ht|usd|gbp)\b/g;

const KNOWN = new Map(
  LOG_FIELDS.flatMap((field) =>
    (USUAL[field]?.split(",") ?? []).map((header, rank) => [keyOf(header), { field, rank }] as const),
  ),
);

export type Unit = "minutes" | "hours" | undefined;

export function unitIn(header: string): Unit {
  const [found] = [...keyOf(header).matchAll(UNITS)].filter(([, minutes, hours]) => minutes || hours);
  if (!found) return undefined;
  return found[1] ? "minutes" : "hours";
}

export function meaningOf(header: string): { field: LogField; rank: number } | undefined {
  const key = keyOf(header);
  return KNOWN.get(key) ?? KNOWN.get(key.replace(UNITS, "").replace(/ +/g, " ").trim());
}

function fieldNamed(name: string): LogField | undefined {
  if (LEFT_OUT.includes(fold(name))) return undefined;
  const field = LOG_FIELDS.find((known) => [fold(known), `${fold(known)}id`].includes(fold(name)));
  if (field) return field;
  throw new BadFile(
    "WHICH_COLUMN",
    `\`map\`: ${quote(name)} is not a field of interventions. Those are: ${[...LOG_FIELDS, "ignore"].join(", ")}`,
  );
}

/** These say the same as another field, and how to read it. */
const FORMS: Partial<Record<LogField, LogField>> = {
  atDayFirst: "at",
  atMonthFirst: "at",
  downtimeHours: "downtimeMinutes",
  labourHours: "labourMinutes",
};

export interface LogColumn {
  column: Column;
  field: LogField;
  /** As `map` named it, if it did. */
  asked?: LogField;
}

export function mapLogColumns(columns: Column[], map: [string, string][], warn: (text: string) => void): LogColumn[] {
  const mapped: LogColumn[] = [];
  for (const [key, target] of map) {
    const asked = fieldNamed(target);
    for (const column of columnsNamed(key, { columns, warn })) {
      column.isAsked = true;
      if (asked) mapped.push({ column, field: FORMS[asked] ?? asked, asked });
    }
  }
  const guesses = columns
    .filter(({ isAsked, values }) => !isAsked && values.length > 0)
    .flatMap((column) => {
      const meaning = meaningOf(column.header);
      return meaning ? { column, ...meaning } : [];
    });
  for (const { column, field } of guesses.sort((a, b) => a.rank - b.rank))
    if (field === "text" || field === "otherCost" || !mapped.some((other) => other.field === field))
      mapped.push({ column, field });

  const leftOut = columns.filter(
    (column) => !column.isAsked && column.values.length > 0 && !mapped.some((each) => each.column === column),
  );
  if (leftOut.length > 0)
    warn(
      `These columns are left out: ${listed(leftOut.map(shown))}. \`map\` sends one to a field, such as text or otherCost.`,
    );
  return mapped.sort((a, b) => a.column.index - b.column.index);
}

export function refuseWithoutDateOrText(columns: Column[], mapped: LogColumn[]): void {
  const needed = (["at", "text"] as const).find((field) => !mapped.some((each) => each.field === field));
  if (needed)
    throw new BadFile(
      "WHICH_COLUMN",
      `no column is clearly the ${needed === "at" ? "date" : "text"}. Choose one of ${listed(distinct(columns.map(shown)))} with \`map\`, as COLUMN=${needed}`,
    );
}
