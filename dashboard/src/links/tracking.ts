import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { messages } from "@/i18n/language";

export const useTrackingText = messages(
  {
    track: "Track conversions",
    hint: "Adds hop_id to each destination. Your site reports sign-ups and sales with it.",
    importHint: "Adds hop_id to each new link’s destination, unless its row says otherwise.",
    actions: { track: "Track conversions", untrack: "Stop tracking conversions" },
  },
  {
    track: "追踪转化",
    hint: "在每个目标网址后添加 hop_id，你的网站凭它上报注册和销售。",
    importHint: "在每个新链接的目标网址后添加 hop_id，除非该行另有设置。",
    actions: { track: "追踪转化", untrack: "停止追踪转化" },
  },
);

/** Whether the workspace's new links track conversions unless they say otherwise. */
export function useTrackingDefault() {
  const { data } = useQuery({ queryKey: queryKeys.workspace, queryFn: () => body(api.GET("/api/v1/workspace")) });
  return data?.track_conversions ?? false;
}
