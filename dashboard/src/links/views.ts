export const shelves = ["active", "archived", "deleted"] as const;
export const orders = ["newest", "oldest", "most_clicked", "least_clicked"] as const;
export const organiseTabs = ["folders", "tags", "templates"] as const;
export const editorTabs = ["settings", "results", "history"] as const;

/** The list's search, filters and order, as its address holds them. */
export interface ListView {
  search?: string;
  tag?: string[];
  /** Tags whose links are left out. */
  without?: string[];
  /** A folder's id, or "none". */
  folder?: string;
  /** The id of a member or key, or "me". */
  created_by?: string;
  domain?: string;
  broken?: "true";
  status?: (typeof shelves)[number];
  sort?: (typeof orders)[number];
}
