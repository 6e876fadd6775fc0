import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";

/** The workspace's members and API keys. */
export function useCreators(enabled = true) {
  return useQuery({
    queryKey: queryKeys.creators,
    enabled,
    queryFn: async ({ signal }) => (await body(api.GET("/api/v1/creators", { signal }))).items,
  });
}

/** The name of a member or key, unless it has left the workspace. */
export function useCreatorName(id?: string | null) {
  return useCreators(Boolean(id)).data?.find((each) => each.id === id)?.name;
}
