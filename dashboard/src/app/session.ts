import { queryOptions, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { api, body, currentWorkspace, queries } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";

/** Who is signed in, or null for nobody. */
export const meQuery = queryOptions({
  queryKey: queryKeys.me,
  staleTime: 60_000,
  queryFn: () =>
    body(api.GET("/api/v1/me")).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 401) return null;
      throw error;
    }),
});

/** What anyone may know about this install. */
export const instanceQuery = queryOptions({
  queryKey: queryKeys.instance,
  staleTime: 60_000,
  queryFn: () => body(api.GET("/api/v1/instance")),
});

export const useInstance = () => useQuery(instanceQuery).data;

/** The user and their workspace, for pages inside the shell. */
export function useSession() {
  const me = useSuspenseQuery(meQuery).data;
  const id = currentWorkspace.useValue();
  const workspace = me?.workspaces.find((each) => each.id === id);
  if (!me || !workspace) throw new Error("useSession was called outside the shell.");
  return { ...me, workspace, canEdit: workspace.role !== "viewer", isOwner: workspace.role === "owner" };
}

const ofNoWorkspace: unknown[] = [...queryKeys.me, ...queryKeys.instance];

/** Moves to a workspace, and forgets what was loaded from the last one. */
export function switchWorkspace(id: string) {
  if (id === currentWorkspace.get()) return;
  queries.removeQueries({ predicate: ({ queryKey }) => !ofNoWorkspace.includes(queryKey[0]) });
  currentWorkspace.set(id);
}

/** Loads a page afresh once the user has changed, so that nothing of the last one's stays in memory. */
export function restartAt(path: string) {
  const ours = URL.canParse(path, location.origin) && new URL(path, location.origin).origin === location.origin;
  location.assign(ours ? path : "/");
}
