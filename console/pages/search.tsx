import type { Values } from "../api/client";
import { useTool } from "../api/reads";
import { IfAllowed, useSession } from "../api/session";
import type { RowOf } from "../api/types";
import { type Hit, Passages } from "../parts/passages";
import { shelvesInWords } from "../parts/stock/levels";
import { label, t } from "../text/translate";
import { Badge, Card, Notes, PageFrame, placeName, RecordLink, Rows } from "../ui/layout";
import { Paged, useAddress } from "../ui/paged";
import { Empty, Loaded, NotAllowed, Notice } from "../ui/states";

const Hits = ({ title, tool, args, project }: { title: string; tool: string; args: Values; project?: string }) => (
  <Card title={title}>
    <Loaded query={useTool<{ hits: Hit[] }>(tool, { ...args, project })}>
      {({ hits }) =>
        hits.length === 0 ? (
          <Empty>{t("No passage matches.")}</Empty>
        ) : (
          <Passages hits={hits.map((hit) => ({ ...hit, project }))} />
        )
      }
    </Loaded>
  </Card>
);

const Records = ({ query }: { query: string }) => (
  <Card title={t("Inventory")}>
    <Paged<RowOf<"search_inventory">> tool="search_inventory" args={{ query, limit: 15 }} empty="No record matches.">
      {({ items, notice }) => (
        <>
          {notice && <Notice>{t("Nothing matches as typed. These are close.")}</Notice>}
          <Rows of={items}>
            {(hit) => (
              <div className="split">
                <div>
                  <RecordLink to={hit} />
                  <Notes
                    of={[
                      hit.site && placeName(hit.site),
                      hit.status && hit.status !== "active" && label(hit.status),
                      hit.stock && shelvesInWords(hit.stock, hit.unit),
                    ]}
                  />
                </div>
                <Badge>{label(hit.type)}</Badge>
              </div>
            )}
          </Rows>
        </>
      )}
    </Paged>
  </Card>
);

export function Search() {
  const [{ q }] = useAddress();
  const query = q?.trim();
  const { schemaOf, can } = useSession();
  const projects = schemaOf("search_docs")?.properties?.project?.enum ?? [];
  if (projects.length === 0 && !can("search_inventory") && !can("search_documents")) return <NotAllowed />;
  return (
    <PageFrame title={query ? t("Results for “{0}”", query) : t("Search")}>
      {query ? (
        <div className="columns even">
          <div>
            <IfAllowed tool="search_inventory">
              <Records query={query} />
            </IfAllowed>
          </div>
          <div>
            {projects.map((project) => (
              <Hits
                key={project}
                title={t("{0}: {1}", t("Documentation"), project)}
                tool="search_docs"
                args={{ query }}
                project={project}
              />
            ))}
            <IfAllowed tool="search_documents">
              <Hits title={t("Attached documents")} tool="search_documents" args={{ query }} />
            </IfAllowed>
          </div>
        </div>
      ) : (
        <Empty>{t("Type a name, a reference or a question in the box above.")}</Empty>
      )}
    </PageFrame>
  );
}
