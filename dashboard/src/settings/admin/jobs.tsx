import { RefreshCw } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Row, RowIcon } from "../rows";

const useText = messages(
  {
    names: {
      link_totals: "Links’ totals",
      rollups: "Rollups and erasure",
      click_limits: "New click limits",
      search_index: "Search index",
      conversions: "Conversions",
      exchange_rates: "Exchange rates",
      shop_events: "Shops’ events",
      shop_upkeep: "Shops’ upkeep",
      verdicts: "Bot verdicts",
      marks: "Members’ marks on clicks",
    },
    ran: (when: string) => `Last run ${when}`,
    failed: (when: string) => `Last failure ${when}:`,
    fine: "Working",
    failing: "Failing",
  },
  {
    names: {
      link_totals: "链接点击总数",
      rollups: "汇总与清除",
      click_limits: "新设的点击上限",
      search_index: "搜索索引",
      conversions: "转化",
      exchange_rates: "汇率",
      shop_events: "商店事件",
      shop_upkeep: "商店数据维护",
      verdicts: "机器人判定",
      marks: "成员对点击的标记",
    },
    ran: (when) => `最近运行：${when}`,
    failed: (when) => `最近失败（${when}）：`,
    fine: "正常",
    failing: "失败",
  },
);

/** A background job's row. `now` is the server's time. */
export function Job({ job, now }: { job: Schemas["BackgroundJob"]; now: string }) {
  const t = useText();
  const format = useFormat();
  const names: Partial<Record<string, string>> = t.names;
  const ago = (time: string) => format.ago(time, Date.parse(now));
  const detail = (
    <>
      {t.ran(ago(job.ran_at))}
      {job.failed_at && (
        <span className="block">
          {t.failed(ago(job.failed_at))} {job.failure}
        </span>
      )}
    </>
  );
  return (
    <Row lead={<RowIcon icon={RefreshCw} />} title={names[job.name] ?? job.name} detail={detail} whole>
      <Badge tone={job.failing ? "danger" : "success"}>{job.failing ? t.failing : t.fine}</Badge>
    </Row>
  );
}
