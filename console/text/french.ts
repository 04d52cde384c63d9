import { ACCESS } from "./french/access";
import { COMMON } from "./french/common";
import { ERRORS } from "./french/errors";
import { IMPORTING } from "./french/importing";
import { PROPOSALS } from "./french/proposals";
import { RECORDS } from "./french/records";
import { REPAIRS } from "./french/repairs";
import { STOCK } from "./french/stock";

/** Every phrase of the console, by its English text. One that several subjects use is in common.ts. */
export const FRENCH = { ...ACCESS, ...COMMON, ...ERRORS, ...IMPORTING, ...PROPOSALS, ...RECORDS, ...REPAIRS, ...STOCK };
