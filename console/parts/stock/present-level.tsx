import { useTool } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Brief, Level, Page } from "../../api/types";
import { isOnlyTyped } from "../../forms/picker";
import { amount } from "../../text/format";
import { t } from "../../text/translate";
import { Notice } from "../../ui/states";

/** For a form that picks its part or its site, whose count would otherwise replace a stock that nobody saw. */
export function PresentLevel({ part, site }: { part?: Brief | null; site?: Brief | null }) {
  const isPicked = [part, site].every((record) => record && !isOnlyTyped(record));
  const enabled = useSession().can("list_stock") && isPicked;
  const { data } = useTool<Page<Level>>("list_stock", { itemId: part?.id, siteId: site?.id, limit: 100 }, { enabled });
  // The list also has the sites beneath.
  const level = data?.items.find((each) => each.item.id === part?.id && each.site.id === site?.id);
  return level && <Notice>{t("In stock: {0}", amount(level.quantity, level.item.unit))}</Notice>;
}
