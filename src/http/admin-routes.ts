export interface AdminRoute {
  method: "get" | "post" | "patch" | "delete";
  path: string;
  tool: string;
  status?: 200 | 201;
}

/** The routes that are for people. Arguments come from the path, and from the query of a GET or the JSON body of a POST or PATCH. */
export const ADMIN_ROUTES: AdminRoute[] = [
  { method: "get", path: "/export/stock", tool: "export_stock" },
  { method: "get", path: "/export/order", tool: "export_order" },
  { method: "get", path: "/export/movements", tool: "export_movements" },
  { method: "get", path: "/proposals", tool: "proposal:list" },
  { method: "get", path: "/proposals/:id", tool: "proposal:show" },
  { method: "get", path: "/proposals/:id/content", tool: "proposal:download" },
  { method: "post", path: "/proposals/:id/approve", tool: "proposal:approve" },
  { method: "post", path: "/proposals/:id/reject", tool: "proposal:reject" },
  { method: "get", path: "/admin/profiles", tool: "admin:list_profiles" },
  { method: "post", path: "/admin/profiles", tool: "admin:add_profile", status: 201 },
  { method: "patch", path: "/admin/profiles/:id", tool: "admin:edit_profile" },
  { method: "delete", path: "/admin/profiles/:id", tool: "admin:disable_profile" },
  { method: "get", path: "/admin/tokens", tool: "admin:list_tokens" },
  { method: "post", path: "/admin/tokens", tool: "admin:create_token", status: 201 },
  { method: "patch", path: "/admin/tokens/:id", tool: "admin:edit_token" },
  { method: "delete", path: "/admin/tokens/:id", tool: "admin:revoke_token" },
  { method: "get", path: "/admin/freeze", tool: "admin:read_freeze" },
  { method: "post", path: "/admin/freeze", tool: "admin:freeze" },
  { method: "delete", path: "/admin/freeze", tool: "admin:unfreeze" },
  { method: "get", path: "/admin/audit", tool: "admin:read_audit" },
  { method: "get", path: "/admin/audit/hourly", tool: "admin:count_calls" },
  { method: "get", path: "/admin/clients", tool: "admin:client_setups" },
];
