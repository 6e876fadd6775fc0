import { useMutation } from "@tanstack/react-query";
import { api, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";

export type Webhook = Schemas["Webhook"];

export const nameOf = (webhook: Webhook) => webhook.name || webhook.url;

/** A request that puts something in a webhook's queue, after which its log and its counts are read again. */
export function useQueueing(call: () => Promise<unknown>) {
  return useMutation({
    mutationFn: call,
    onSuccess: () => queries.invalidateQueries({ queryKey: queryKeys.webhooks }),
  });
}

export function useTest({ id }: Webhook) {
  return useQueueing(() => api.POST("/api/v1/webhooks/{id}/test", { params: { path: { id } } }));
}
