import { useQuery } from "@tanstack/react-query";
import { DatabaseZap, Inbox } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { messages, plural } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Row, RowIcon, Rows } from "../rows";
import { Job } from "./jobs";

const useText = messages(
  {
    title: "Pipeline health",
    hint: "A click is written to a spool before its redirect, and a collector then stores it.",
    current: (time: string) => `The statistics are up to date: they hold every click before ${time}.`,
    behind: (time: string) =>
      `The statistics are behind. They hold every click before ${time}; later ones are waiting.`,
    dropped: (count: number) =>
      `${plural(count, "click")} could not be recorded, because a spool was full or its disk failed.`,
    setAside: (count: number) => `${plural(count, "record")} could not be read and had to be set aside.`,
    roles: { spool: "Spool", collector: "Collector" },
    waiting: (amount: string) => `${amount} waiting`,
    clicks: (count: number) => plural(count, "click"),
    idle: "Nothing waiting",
    reported: (when: string) => `Last report ${when}`,
    states: { fine: "Running", behind: "Behind", silent: "Not reporting", stuck: "Stuck", dropping: "Losing clicks" },
  },
  {
    title: "处理管道状况",
    hint: "每次点击在跳转前先写入缓冲区，再由采集器入库。",
    current: (time) => `统计是最新的：已包含 ${time} 之前的全部点击。`,
    behind: (time) => `统计存在延迟：已包含 ${time} 之前的全部点击，之后的点击仍在排队。`,
    dropped: (count) => `因缓冲区已满或磁盘故障，有 ${count.toLocaleString()} 次点击未能记录。`,
    setAside: (count) => `有 ${count.toLocaleString()} 条记录无法读取，已被搁置。`,
    roles: { spool: "缓冲区", collector: "采集器" },
    waiting: (amount) => `${amount} 待处理`,
    clicks: (count) => `${count.toLocaleString()} 次点击`,
    idle: "无积压",
    reported: (when) => `最近上报：${when}`,
    states: { fine: "运行中", behind: "有延迟", silent: "无上报", stuck: "已卡住", dropping: "正在丢失点击" },
  },
);

const tones = { fine: "success", behind: "warning", silent: "danger", stuck: "danger", dropping: "danger" } as const;

/** Whether one of the server's times is more than a minute before another. The browser's clock may be wrong. */
const late = (time: string, now: string) => Date.parse(now) - Date.parse(time) > 60_000;

export function Pipeline() {
  const t = useText();
  const format = useFormat();
  const health = useQuery({
    queryKey: ["admin", "pipeline"],
    queryFn: () => body(api.GET("/api/v1/admin/pipeline")),
    refetchInterval: 5000,
  });
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} />
      {/* An old answer must not go on saying that all is well. */}
      <Loaded query={{ ...health, data: health.error ? undefined : health.data }}>
        {({ as_of, checked_at, dropped, set_aside, stages, jobs }) => (
          <>
            <div className="flex flex-col gap-2 p-4 not-last:border-b">
              {late(as_of, checked_at) || stages.some((stage) => stage.trouble === "stuck") ? (
                <Notice tone="warning">{t.behind(format.dateTime(as_of))}</Notice>
              ) : (
                <Notice tone="success">{t.current(format.time(as_of))}</Notice>
              )}
              {dropped > 0 && <Notice tone="danger">{t.dropped(dropped)}</Notice>}
              {set_aside > 0 && <Notice tone="warning">{t.setAside(set_aside)}</Notice>}
            </div>
            {stages.length + jobs.length > 0 && (
              <Rows>
                {stages.map((stage, index) => (
                  <Stage key={index} stage={stage} now={checked_at} />
                ))}
                {jobs.map((job) => (
                  <Job key={job.name} job={job} now={checked_at} />
                ))}
              </Rows>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Stage({ stage, now }: { stage: Schemas["PipelineStage"]; now: string }) {
  const t = useText();
  const format = useFormat();
  const silent = late(stage.reported_at, now);
  const pace = stage.through && late(stage.through, now) ? "behind" : "fine";
  const state = silent ? "silent" : (stage.trouble ?? pace);
  const backlog = stage.backlog_bytes
    ? format.bytes(stage.backlog_bytes)
    : stage.backlog_clicks && t.clicks(stage.backlog_clicks);
  const detail = [
    stage.name,
    backlog ? t.waiting(backlog) : t.idle,
    silent && t.reported(format.ago(stage.reported_at, Date.parse(now))),
  ];
  return (
    <Row
      lead={<RowIcon icon={stage.role === "spool" ? Inbox : DatabaseZap} />}
      title={t.roles[stage.role]}
      detail={detail.filter(Boolean).join(" · ")}
    >
      <Badge tone={tones[state]}>{t.states[state]}</Badge>
    </Row>
  );
}
