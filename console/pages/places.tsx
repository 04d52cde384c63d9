import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { addressOf } from "../api/kinds";
import { usePages } from "../api/reads";
import { IfAllowed } from "../api/session";
import type { Brief } from "../api/types";
import { t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Card, Notes } from "../ui/layout";
import { Empty, Loaded, Notice } from "../ui/states";
import { NewRecord } from "./record/editing";

/** Far more than a plant has buildings, lines and stores. The filter by name reaches any number. */
const MOST_PLACES = 3000;

/** Up to this many places, the whole tree is open at first. */
const FEW_PLACES = 60;

type Place = Brief & { parentId?: string; city?: string };

const AddPlace = ({ parent, look }: { parent: Brief; look: "icon" | "quiet" }) => (
  <Action tool="create_site" text={t("Add a place")} on={parent.name} Icon={Plus} look={look}>
    <NewRecord kind="site" initial={{ parentId: parent }} />
  </Action>
);

function Branch({ place, all }: { place: Place; all: Place[] }) {
  const within = all.filter(({ parentId }) => parentId === place.id);
  const [isOpen, setOpen] = useState(all.length <= FEW_PLACES || !place.parentId);
  return (
    <li>
      <div className="place">
        <span className="fold">
          {within.length > 0 && (
            <button
              type="button"
              className="icon"
              aria-expanded={isOpen}
              aria-label={t("{0}: {1}", t("Contents"), place.name)}
              onClick={() => setOpen(!isOpen)}
            >
              {isOpen ? <ChevronDown /> : <ChevronRight />}
            </button>
          )}
        </span>
        <div>
          <Link to={addressOf(place.id)}>{place.name}</Link>
          <Notes of={[place.city]} />
        </div>
        <AddPlace parent={place} look="icon" />
      </div>
      {isOpen && within.length > 0 && <Branches places={within} all={all} />}
    </li>
  );
}

const Branches = ({ places, all }: { places: Place[]; all: Place[] }) => (
  <ul className="tree">
    {places.map((place) => (
      <Branch key={place.id} place={place} all={all} />
    ))}
  </ul>
);

/** Those in one site, or all. */
export function PlaceTree({ rootId }: { rootId?: string }) {
  return (
    <Loaded query={usePages<Place>("list_sites", {}, MOST_PLACES)}>
      {({ items, total }) => {
        const roots = items.filter(({ parentId }) => parentId === rootId);
        return (
          <>
            {total > items.length && (
              <Notice tone="warn">
                {t("The tree shows {0} places of {1}. Find the others by name.", items.length, total)}
              </Notice>
            )}
            {roots.length > 0 ? <Branches places={roots} all={items} /> : <Empty>{t("Nothing here yet.")}</Empty>}
          </>
        );
      }}
    </Loaded>
  );
}

export const PlacesWithin = ({ site }: { site: Brief }) => (
  <IfAllowed tool="list_sites">
    <Card title={t("Places within")} actions={<AddPlace parent={site} look="quiet" />}>
      <PlaceTree rootId={site.id} />
    </Card>
  </IfAllowed>
);
