import { now } from "../../core/dates.js";
import { newId, newSecret } from "../../core/ids.js";
import type { Migration } from "../migrate.js";
import { columnTypes } from "./dialect.js";

export const FIRST_ACCESS: Migration = (engine) => {
  const { key } = columnTypes(engine);
  const ofTenant = `id ${key} primary key, "tenantId" ${key} not null references tenants (id), "createdAt" ${key} not null`;
  return [
    "create table settings (name text primary key, value text not null)",
    `insert into settings values ('signingKey', '${newSecret()}')`,
    `create table tenants (
      id ${key} primary key, name text not null, "nameKey" ${key} not null unique, status text not null,
      "createdAt" ${key} not null)`,
    `insert into tenants values ('${newId("ten")}', 'default', 'default', 'active', '${now()}')`,
    `create table profiles (
      ${ofTenant}, name text not null, "nameKey" ${key} not null, "passwordHash" text not null, role text not null,
      scopes text not null, disabled integer not null, unique ("tenantId", "nameKey"))`,
    `create table tokens (
      ${ofTenant}, name text not null, "tokenHash" ${key} not null unique, role text not null, scopes text not null,
      "readOnly" integer not null, rate integer not null, "expiresAt" ${key}, "revokedAt" ${key})`,
    `create table grants (
      ${ofTenant}, "profileId" ${key} not null references profiles (id), "clientId" text not null, name text not null,
      "returnsTo" text not null, "readOnly" integer not null, "expiresAt" ${key} not null, "revokedAt" ${key})`,
    `create table "oauthEntries" (
      model ${key} not null, "idHash" ${key} not null, payload text not null, "grantId" ${key}, audience text,
      consumed integer not null, "expiresAt" ${key} not null, primary key ("idHash", model))`,
    `create index oauth_by_grant on "oauthEntries" ("grantId")`,
    `create index oauth_by_expiry on "oauthEntries" ("expiresAt")`,
    `create table sessions (
      "secretHash" ${key} primary key, "profileId" ${key} not null references profiles (id),
      "expiresAt" ${key} not null)`,
    `create table projects (
      ${ofTenant}, slug ${key} not null, root text not null, status text not null, unique ("tenantId", slug))`,
  ];
};
