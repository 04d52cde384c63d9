import { type KeyboardEvent, useEffect, useState } from "react";
import { useNavigationType } from "react-router";
import { type Values, withoutBlanks } from "../api/client";
import type { Brief } from "../api/types";
import { dayEdge, isSameName } from "../text/format";
import { placeName } from "../ui/layout";
import { useAddress } from "../ui/paged";
import { type Field, HALF_A_DATE } from "./fields";
import { Inputs } from "./inputs";
import { isOnlyTyped } from "./picker";

const PAUSE_MS = 250;

/** The dates that end a period, and so take in their whole day. */
const ENDS = ["until", "asOf"];

/** Where one was in the old list means nothing in the new one. */
const FIRST_PAGE = { page: null, after: null };

/** A record stands in the address by its id, with its name beside it to show. */
const nameKey = (name: string) => `${name}.name`;

/** For a link to a list that is filtered on this record. */
export const filterOn = (name: string, record?: Brief | null) => ({
  [name]: record?.id,
  [nameKey(name)]: record && placeName(record),
});

const isHalfNamed = ({ control }: Field, value: unknown) => control === "record" && isOnlyTyped(value as Brief | null);

const toAddress = (fields: Field[], values: Values): Values =>
  Object.assign(
    {},
    ...fields.map(({ name, control }) =>
      control === "record"
        ? filterOn(name, values[name] as Brief | null)
        : { [name]: (values[name] !== HALF_A_DATE && values[name]) || null },
    ),
  );

/** The filters that are set, as a tool takes them. */
export function useFilters(fields: Field[]): Values {
  const [address] = useAddress();
  const argumentOf = ({ name, control }: Field) =>
    control === "date"
      ? dayEdge(address[name], ENDS.includes(name) ? "23:59:59.999" : "00:00:00")
      : address[name]?.trim();
  return withoutBlanks(Object.fromEntries(fields.map((field) => [field.name, argumentOf(field)])));
}

/** The filters, as their controls hold them. */
export function useFilterValues(fields: Field[], defaults?: Values): Values {
  const [address] = useAddress();
  return Object.fromEntries(
    fields.map(({ name, control }) => {
      const value = address[name] ?? defaults?.[name];
      return [name, value && control === "record" ? { id: value, name: address[nameKey(name)] ?? value } : value];
    }),
  );
}

export const emptyListOf = (filters: Values) =>
  Object.keys(filters).length > 0 ? "Nothing matches these filters." : "Nothing here yet.";

export function Filters({ fields, defaults }: { fields: Field[]; defaults?: Values }) {
  const [, change] = useAddress();
  const [draft, setDraft] = useState<Values>();
  const stored = useFilterValues(fields, defaults);
  // Half a name is no filter, until Enter says that it is whole.
  function settledValue(field: Field, typed: Values) {
    const [is, was] = [typed[field.name], stored[field.name]];
    // A name that already filters is later matched to its record, which must not send the list back to its first page.
    const isOnlyMatched = isHalfNamed(field, was) && isSameName((is as Brief | null)?.name, (was as Brief).name);
    return isHalfNamed(field, is) || isOnlyMatched ? was : is;
  }
  const withoutHalfNames = (typed: Values | undefined) =>
    typed && Object.fromEntries(fields.map((field) => [field.name, settledValue(field, typed)]));
  const settled = withoutHalfNames(draft);
  const current = JSON.stringify(withoutBlanks(toAddress(fields, stored)));
  const wanted = settled ? JSON.stringify(withoutBlanks(toAddress(fields, settled))) : current;
  const apply = (values: Values) => change({ ...toAddress(fields, values), ...FIRST_PAGE });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only typing starts the pause again
  useEffect(() => {
    if (!settled || wanted === current) return;
    const timer = setTimeout(() => apply(settled), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted, current]);

  // An address that came from elsewhere, such as the Back button, replaces what was typed.
  const isOwnChange = useNavigationType() === "REPLACE";
  const [seen, setSeen] = useState(current);
  if (seen !== current) {
    setSeen(current);
    if (!isOwnChange) setDraft(undefined);
  }

  function applyAtEnter({ key, target }: KeyboardEvent) {
    const picksSuggestion = (target as Element).getAttribute("aria-activedescendant");
    if (key === "Enter" && draft && !picksSuggestion) apply(draft);
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears its inputs
    <div className="filters" onBlur={() => setDraft(withoutHalfNames)} onKeyDown={applyAtEnter}>
      <Inputs fields={fields} values={draft ?? stored} onChange={setDraft} />
    </div>
  );
}
