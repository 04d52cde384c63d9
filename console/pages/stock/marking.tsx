// The supplier gets the file, so it is the file's lines that go on order, whatever the list has become since.
import Big from "big.js";
import { Send } from "lucide-react";
import { useState } from "react";
import { DAY_MS } from "../../../src/core/dates";
import { lastChangeOf, queryOf, type Values } from "../../api/client";
import { readPages } from "../../api/reads";
import type { Level } from "../../api/types";
import { MOST_STEPS } from "../../api/writer";
import { isSame } from "../../forms/fields";
import { CanBeUndone, Submit } from "../../forms/submit";
import { moment } from "../../text/format";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Notice } from "../../ui/states";

const ordering = ({ item, site, onOrder, toOrder }: Level) => ({
  tool: "adjust_stock",
  arguments: { itemId: item.id, siteId: site.id, onOrder: new Big(onOrder).plus(toOrder).toNumber() },
});

interface Exported {
  at: string;
  seen?: string;
  steps: ReturnType<typeof ordering>[];
}

/** It is kept in the browser, and so outlives a reload or a closed tab. */
const keyOf = (order: Values) => `exported order ${queryOf(order)}`;

/** `order` is the arguments that list its lines. */
export async function noteExport(order: Values): Promise<void> {
  const lines = await readPages<Level>("list_stock", order, MOST_STEPS);
  const exported: Exported = {
    at: new Date().toISOString(),
    seen: lastChangeOf(lines),
    steps: lines.items.map(ordering),
  };
  localStorage.setItem(keyOf(order), JSON.stringify(exported));
}

/** An older file was only looked at, or its order was placed some other way. */
const KEPT_MS = 7 * DAY_MS;

function lastExportOf(order: Values): Exported | undefined {
  const exported: Exported | null = JSON.parse(localStorage.getItem(keyOf(order)) ?? "null");
  return exported && Date.now() - Date.parse(exported.at) < KEPT_MS ? exported : undefined;
}

interface MarkingProps {
  order: Values;
  lines: Level[];
  supplierName: string;
}

function Marking({ order, lines, supplierName }: MarkingProps) {
  const listed = lines.map(ordering);
  const [exported] = useState(() => lastExportOf(order));
  const older = exported && !isSame(exported.steps, listed) ? exported : undefined;
  const steps = older?.steps ?? listed;
  return (
    <Submit
      verb="Mark as ordered"
      seen={older?.seen}
      save={(write) => write.tool("apply_changes", { steps, reason: t("Order: {0}", supplierName) })}
      done={() => localStorage.removeItem(keyOf(order))}
    >
      {older && (
        <Notice tone="warn">
          {t(
            "The list has changed since your export of {0}. This marks what that file holds. To order the list as it is now, export it again first.",
            moment(older.at),
          )}
        </Notice>
      )}
      <p>
        {t(
          "Lines that go on order: {0}. They then leave this list, so export it first. Nothing is sent to the supplier.",
          steps.length,
        )}
      </p>
      <CanBeUndone />
    </Submit>
  );
}

export const MarkOrdered = (props: MarkingProps) => (
  <Action tool="apply_changes" text={t("Mark as ordered")} Icon={Send} look="primary">
    <Marking {...props} />
  </Action>
);
