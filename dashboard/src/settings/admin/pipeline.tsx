import { useQuery } from "@tanstack/react-query";
import { DatabaseZap, Inbox } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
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
      `${plural(count, "click")} could not be recorded, because a spool was full or its disk failed, or Kafka did not keep them.`,
    setAside: (count: number) => `${plural(count, "record")} could not be read and had to be set aside.`,
    fewReplicas: (have: number, want: number) =>
      `The Kafka topic has ${have} of the ${want} replicas that it should have, so a broker's failure can lose clicks. Add replicas with kafka-reassign-partitions.`,
    fewInSync: (want: number) =>
      `The Kafka topic accepts a click that only one broker has, so that broker's failure can lose it. Set its min.insync.replicas to ${want}.`,
    foreignTopic:
      "The Kafka topic belongs to another install, so clicks wait in the spool. Give each install its own --kafka-topic, or start once with --adopt topic to take it over.",
    foreignClicks:
      "The Kafka topic holds clicks of another install, which are not counted. Give each install its own --kafka-topic.",
    undeclaredProxy: (address: string) =>
      `Visits arrive through a proxy at ${address} that is not trusted, so everyone behind it gets its address, and places and visitors are wrong. If the proxy is yours, add its address or network to --trusted-proxies and restart.`,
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
    dropped: (count) => `因缓冲区已满、磁盘故障或 Kafka 未能保留，有 ${count.toLocaleString()} 次点击未能记录。`,
    setAside: (count) => `有 ${count.toLocaleString()} 条记录无法读取，已被搁置。`,
    fewReplicas: (have, want) =>
      `Kafka 主题应有 ${want} 个副本，目前只有 ${have} 个，节点故障可能导致点击丢失。请用 kafka-reassign-partitions 增加副本。`,
    fewInSync: (want) =>
      `Kafka 主题会接受只写入一个节点的点击，该节点故障时点击可能丢失。请将其 min.insync.replicas 设为 ${want}。`,
    foreignTopic:
      "Kafka 主题属于另一个实例，点击正在缓冲区中等待。请为每个实例设置各自的 --kafka-topic，或用 --adopt topic 启动一次以接管该主题。",
    foreignClicks: "Kafka 主题中有另一个实例的点击，这些点击不会被统计。请为每个实例设置各自的 --kafka-topic。",
    undeclaredProxy: (address) =>
      `访问经由未受信任的代理 ${address} 到达，其后的所有访客都会被记为这个地址，地区和访客数因此不准确。如果这是你的代理，请将它的地址或网段加入 --trusted-proxies 并重启。`,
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
    queryKey: queryKeys.pipeline,
    queryFn: () => body(api.GET("/api/v1/admin/pipeline")),
    refetchInterval: 5000,
  });
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} />
      {/* An old answer must not go on saying that all is well. */}
      <Loaded query={{ ...health, data: health.error ? undefined : health.data }}>
        {({ as_of, checked_at, dropped, set_aside, stages, jobs, warnings }) => (
          <>
            <div className="flex flex-col gap-2 p-4 not-last:border-b">
              {late(as_of, checked_at) || stages.some((stage) => stage.trouble === "stuck") ? (
                <Notice tone="warning">{t.behind(format.dateTime(as_of))}</Notice>
              ) : (
                <Notice tone="success">{t.current(format.time(as_of))}</Notice>
              )}
              {dropped > 0 && <Notice tone="danger">{t.dropped(dropped)}</Notice>}
              {set_aside > 0 && <Notice tone="warning">{t.setAside(set_aside)}</Notice>}
              {warnings.map((warning) => (
                <Warning key={warning.code} warning={warning} />
              ))}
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

function Warning({ warning: { code, message, have, want, address = "" } }: { warning: Schemas["PipelineWarning"] }) {
  const t = useText();
  const texts: Record<string, string> = {
    few_replicas: t.fewReplicas(have, want),
    few_in_sync: t.fewInSync(want),
    foreign_topic: t.foreignTopic,
    foreign_clicks: t.foreignClicks,
    undeclared_proxy: t.undeclaredProxy(address),
  };
  return <Notice tone={code === "foreign_topic" ? "danger" : "warning"}>{texts[code] ?? message}</Notice>;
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
