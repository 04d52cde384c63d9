import type { Movement } from "../../api/types";
import { amount, dayOrMoment, money, signed } from "../../text/format";
import { label, t } from "../../text/translate";
import { Notes, placeName, RecordLink } from "../../ui/layout";
import { Table } from "../../ui/table";

const About = ({ kind, counted, item, machine, constructeur, note, actor }: Movement) => (
  <div>
    {label(`kind:${kind}`)} {machine && <RecordLink to={machine} />} {constructeur && <RecordLink to={constructeur} />}
    <Notes of={[counted !== undefined && t("Counted: {0}", amount(counted, item.unit)), note, actor]} />
  </div>
);

export const MovementTable = ({ movements }: { movements: Movement[] }) => (
  <Table<Movement>
    rows={movements}
    columns={[
      { header: label("item"), cell: ({ item }) => <RecordLink to={item} /> },
      { header: t("When"), cell: ({ at }) => dayOrMoment(at) },
      { header: label("site"), cell: ({ site }) => placeName(site) },
      { header: label("movement"), cell: (movement) => <About {...movement} /> },
      { header: label("quantity"), kind: "number", cell: ({ delta, item }) => signed(delta, item.unit) },
      { header: label("value"), kind: "number", cell: ({ value }) => money(value) },
    ]}
  />
);
