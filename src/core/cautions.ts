// What a write's warning says, as data, for the console to word in its person's language.

export type Caution =
  | { code: "LIKELY_DUPLICATE"; name: string; reference: string | null }
  | { code: "OLD_METER" | "RETIRED" | "NO_METER_YET" | "METER_NOT_GIVEN" }
  | { code: "UNPRICED" | "ROUTINE_PARTS_UNUSED" | "NO_STOCK_MOVED"; names: string[] }
  | { code: "WRITTEN_OFF"; item: string }
  | {
      code:
        | "COUNT_STANDS"
        | "BEFORE_OPENING"
        | "COUNTED_AT_DAY_START"
        | "NEGATIVE_THEN"
        | "COUNT_AGAIN"
        | "ORDER_STANDS";
      item?: string;
      site: string;
      quantity: string;
    }
  | { code: "FREE_FIELD"; name: string }
  | { code: "KEPT_FREE"; item: string; name: string }
  | { code: "OUT_OF_STEP"; name: string; count: number }
  | { code: "MERGE_DROPS"; item: string; field: string; of?: string; kept: unknown; lost: unknown }
  | { code: "APPLICATIONS_LEFT"; names: string[] }
  | { code: "NO_SUCH_TOOL"; name: string; near: string[] }
  | { code: "NO_LONGER_CONFINED" };

export interface Warning {
  text: string;
  caution: Caution | null;
}

/** A warning about one level, before it is said which. */
export interface StockWarning {
  code: Extract<Caution, { site: string }>["code"];
  text: string;
}
