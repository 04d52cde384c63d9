import { fold } from "../../../core/text.js";

const STATUS_WORDS = {
  active:
    /^(active?|actif|en service|in service|in use|en (production|marche|fonctionnement|exploitation)|operationnel(le)?|operational|operating|running|current|utilisee?)$/,
  obsolete: /^(obsolete|discontinued|superseded|end of life|eol|fin de vie|plus fabriquee?|remplacee?|replaced)$/,
  retired:
    /^(retired|reformee?|retiree?( du service)?|decommissioned|scrapped|disposed|sold|vendue?|(mise? au )?rebut|rebutee?|ferraillee?|demantelee?|declassee?)$/,
};

/** How a machine is today, which says nothing of whether the plant keeps it. */
const CONDITION =
  /^(en panne|hors service|hs|(a l'|en )?arret|en (maintenance|reparation)|down|broken|out of (service|order)|standby|inacti(f|ve))$/;

export const statusNamed = (text: string) =>
  Object.entries(STATUS_WORDS).find(([, words]) => words.test(fold(text)))?.[0];

export const looksLikeStatus = (text: string) => statusNamed(text) !== undefined || CONDITION.test(fold(text));
