// Released migrations are written with these, so what they give must never change.

export const index = (table: string, ...columns: string[]) =>
  `create index "${table}_by_${columns[0]}" on "${table}" ("tenantId", "${columns.join('", "')}")`;

export const sparseIndex = (table: string, ...columns: string[]) =>
  `${index(table, ...columns)} where "${columns[0]}" is not null`;

const pointsAt = (column: string) =>
  `foreign key ("tenantId", "${column}") references entities ("tenantId", id) deferrable initially deferred`;

/** A table whose rows belong to a record. `key` is the engine's type for ids. */
export const ownedTable = (key: string, table: string, columns: string, ...pointers: string[]) => [
  `create table "${table}" (
      "tenantId" ${key} not null, id ${key} not null, "ownerId" ${key} not null, ${columns},
      primary key ("tenantId", id), ${["ownerId", ...pointers].map(pointsAt).join(", ")})`,
  ...["ownerId", ...pointers].map((column) => index(table, column)),
];
