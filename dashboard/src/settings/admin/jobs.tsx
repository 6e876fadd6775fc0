import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Row, RowIcon, Rows } from "../rows";

const useText = messages(
  {
    names: {
      link_totals: "Links’ totals",
      rollups: "Rollups and erasure",
      views: "Rollups of views in use",
      click_limits: "New click limits",
      search_index: "Search index",
      unused_images: "Removal of unused images",
      conversions: "Conversions",
      exchange_rates: "Exchange rates",
      shop_events: "Shops’ events",
      shop_upkeep: "Shops’ upkeep",
      certificates: "Domains’ certificates",
      dashboard_certificate: "The dashboard’s certificate",
      audit_log: "Pruning of the audit log",
      deleted_workspaces: "Erasing deleted workspaces",
      verdicts: "Bot verdicts",
      backup: "Scheduled backup",
      geoip_update: "Scheduled GeoIP update",
      deliveries: "Webhooks and messages",
      scheduled_reports: "Scheduled reports",
      delivery_log: "Pruning of deliveries",
      click_events: "Clicks for webhooks",
      destination_checks: "Checks of destinations",
      link_alerts: "Alerts about links",
      traffic_alerts: "Alerts about traffic",
      pipeline_alerts: "Alerts about the pipeline",
      marks: "Members’ marks on clicks",
    },
    worked: (when: string) => `Last worked ${when}`,
    never: "It has not worked yet",
    failed: (when: string) => `Last failure ${when}:`,
    fine: "Working",
    failing: "Failing",
    stopped: "Not running",
  },
  {
    names: {
      link_totals: "链接点击总数",
      rollups: "汇总与清除",
      views: "常用视图的汇总",
      click_limits: "新设的点击上限",
      search_index: "搜索索引",
      unused_images: "清除未使用的图片",
      conversions: "转化",
      exchange_rates: "汇率",
      shop_events: "商店事件",
      shop_upkeep: "商店数据维护",
      certificates: "域名证书",
      dashboard_certificate: "控制台证书",
      audit_log: "审计日志清理",
      deleted_workspaces: "清除已删除的工作区",
      verdicts: "机器人判定",
      backup: "定时备份",
      geoip_update: "定时更新 GeoIP 数据",
      deliveries: "Webhook 与消息发送",
      scheduled_reports: "定时报告",
      delivery_log: "发送日志清理",
      click_events: "Webhook 点击事件",
      destination_checks: "目标网址检查",
      link_alerts: "链接提醒",
      traffic_alerts: "流量提醒",
      pipeline_alerts: "点击管道提醒",
      marks: "成员对点击的标记",
    },
    worked: (when) => `最近成功：${when}`,
    never: "尚未成功过",
    failed: (when) => `最近失败（${when}）：`,
    fine: "正常",
    failing: "失败",
    stopped: "未运行",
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
      {job.succeeded_at ? t.worked(ago(job.succeeded_at)) : t.never}
      {job.failed_at && (
        <span className="block">
          {t.failed(ago(job.failed_at))} {job.failure}
        </span>
      )}
    </>
  );
  return (
    <Row lead={<RowIcon icon={RefreshCw} />} title={names[job.name] ?? job.name} detail={detail} whole>
      {job.stopped ? (
        <Badge tone="warning">{t.stopped}</Badge>
      ) : (
        <Badge tone={job.failing ? "danger" : "success"}>{job.failing ? t.failing : t.fine}</Badge>
      )}
    </Row>
  );
}

/** The row of a job that a setting turns on, or else how to turn it on. */
export function ScheduledJob({ name, off }: { name: string; off: string }) {
  const { data } = useQuery({ queryKey: queryKeys.pipeline, queryFn: () => body(api.GET("/api/v1/admin/pipeline")) });
  if (!data) return null;
  const job = data.jobs.find((each) => each.name === name);
  return (
    <div className="border-t">
      {job ? (
        <Rows>
          <Job job={job} now={data.checked_at} />
        </Rows>
      ) : (
        <p className="p-4 text-[13px] text-muted">{off}</p>
      )}
    </div>
  );
}
