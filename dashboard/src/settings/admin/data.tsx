import { useQuery } from "@tanstack/react-query";
import { Download, Globe, MapPin, Network } from "lucide-react";
import { useState } from "react";
import { api, apiUrl, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages, plural } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { toast } from "@/ui/toast";
import { Confirm, FormCard, useFormMutation } from "../forms";
import { Row, RowIcon, Rows } from "../rows";
import { useCommonText } from "../text";
import { ScheduledJob } from "./jobs";

const useText = messages(
  {
    retention: "Retention",
    retentionHint: "How long clicks and their conversions are kept, in every workspace.",
    limited: "Delete old clicks",
    limitedHint: "When this is off, clicks are kept for ever.",
    days: "Days to keep",
    shorten: (days: number) => `Delete clicks older than ${plural(days, "day")}?`,
    shortenHint: "They vanish from the statistics of every workspace, now and from then on. This cannot be undone.",
    geoip: "GeoIP data",
    geoipHint: "It places new clicks. Stored clicks keep the place that they were given.",
    kinds: { city: "Regions and cities", country: "Countries", network: "Networks" },
    builtIn: "Built in",
    register:
      "The built-in countries are one copy of IP2Location LITE, as old as this release. For its monthly updates, register for a licence of your own at lite.ip2location.com.",
    download: "Download cities",
    update: "Update",
    outside: "The server downloads DB-IP Lite, or GeoLite2 if it has a licence key.",
    downloading: "Downloading. This can take a few minutes, and goes on if you leave the page.",
    updated: "GeoIP data updated.",
    geoipOff: "No scheduled update has run. For one every four weeks, start Hoptrail with --geoip-update.",
    backupOff: "No scheduled backup has run. For one every day, start Hoptrail with --backup-dir and a folder.",
    backup: "Backup",
    backupHint: "One archive of all links, clicks, users and keys, taken while Hoptrail runs.",
    getBackup: "Download backup",
    restore:
      "It holds every workspace’s data and the instance’s secrets, so keep it safe. Restore it into an empty install with:",
  },
  {
    retention: "数据保留",
    retentionHint: "所有工作区的点击及其转化的保留时长。",
    limited: "删除旧点击",
    limitedHint: "关闭时，点击将永久保留。",
    days: "保留天数",
    shorten: (days) => `删除 ${days} 天前的点击？`,
    shortenHint: "这些点击将从所有工作区的统计中消失，此后也会持续删除。此操作无法撤销。",
    geoip: "GeoIP 数据",
    geoipHint: "用于确定新点击的位置。已存储的点击位置不变。",
    kinds: { city: "省州与城市", country: "国家或地区", network: "网络运营商" },
    builtIn: "内置",
    register:
      "内置的国家或地区数据是随本版本附带的一份 IP2Location LITE 副本。如需每月更新，请前往 lite.ip2location.com 注册并获取你自己的许可。",
    download: "下载城市数据",
    update: "更新",
    outside: "服务器将下载 DB-IP Lite；若已配置许可证密钥，则下载 GeoLite2。",
    downloading: "正在下载，可能需要几分钟。离开此页面不会中断。",
    updated: "GeoIP 数据已更新。",
    geoipOff: "尚未执行过定时更新。启动 Hoptrail 时加上 --geoip-update，即可每四周更新一次。",
    backupOff: "尚未执行过定时备份。启动 Hoptrail 时用 --backup-dir 指定文件夹，即可每天备份一次。",
    backup: "备份",
    backupHint: "无需停机，将全部链接、点击、用户和密钥打包为一个文件。",
    getBackup: "下载备份",
    restore: "备份包含所有工作区的数据和实例密钥，请妥善保管。可用以下命令恢复到空实例：",
  },
);

export function Data() {
  const t = useText();
  const retention = useQuery({
    queryKey: queryKeys.retention,
    queryFn: () => body(api.GET("/api/v1/admin/retention")),
  });
  const download = (
    <Button asChild icon={Download}>
      <a href={apiUrl("/api/v1/admin/backup")} download>
        {t.getBackup}
      </a>
    </Button>
  );
  return (
    <>
      <Loaded query={retention} rows={5}>
        {({ days }) => <Retention stored={days} />}
      </Loaded>
      <GeoIP />
      <Card>
        <CardHeader title={t.backup} description={t.backupHint} actions={download} />
        <div className="p-4 text-[13px] text-muted">
          {t.restore}
          <code className="mt-2 block rounded-lg bg-subtle px-3 py-2 text-ink">hoptrail restore FILE</code>
        </div>
        <ScheduledJob name="backup" off={t.backupOff} />
      </Card>
    </>
  );
}

function Retention({ stored }: { stored: number }) {
  const t = useText();
  const common = useCommonText();
  const [limited, setLimited] = useState(stored > 0);
  const [typed, setTyped] = useState(String(stored || 365));
  const [confirming, setConfirming] = useState(false);
  const days = limited ? Number(typed) : 0;
  const call = () => api.PUT("/api/v1/admin/retention", { body: { days } });
  const stale = [queryKeys.retention, queryKeys.instance];
  const save = useFormMutation(call, stale, () => toast(common.saved));
  const deletes = days > 0 && (stored === 0 || days < stored);
  return (
    <>
      <FormCard
        title={t.retention}
        description={t.retentionHint}
        disabled={days === stored}
        status={save}
        onSubmit={deletes ? () => setConfirming(true) : save.mutate}
      >
        <Switch label={t.limited} hint={t.limitedHint} checked={limited} onCheckedChange={setLimited} />
        {limited && (
          <Field label={t.days} className="max-w-40">
            <Input
              type="number"
              required
              min={1}
              max={36500}
              value={typed}
              onChange={(e) => setTyped(e.target.value)}
            />
          </Field>
        )}
      </FormCard>
      {confirming && (
        <Confirm
          title={t.shorten(days)}
          description={t.shortenHint}
          action={t.limited}
          call={call}
          stale={stale}
          done={common.saved}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}

const kindIcons = { city: MapPin, country: Globe, network: Network };

function GeoIP() {
  const t = useText();
  const format = useFormat();
  const geoip = useQuery({ queryKey: queryKeys.geoip, queryFn: () => body(api.GET("/api/v1/geoip")) });
  const update = useFormMutation(
    () => api.POST("/api/v1/admin/geoip/update"),
    [queryKeys.geoip],
    () => toast(t.updated),
  );
  const download = (
    <Button icon={Download} busy={update.isPending} onClick={() => update.mutate()}>
      {geoip.data?.cities ? t.update : t.download}
    </Button>
  );
  return (
    <Card>
      <CardHeader title={t.geoip} description={t.geoipHint} actions={download} />
      <Loaded query={geoip} rows={1}>
        {({ sources, credits }) => (
          <>
            <Rows>
              {sources.map(({ kind, edition, built_at }, index) => (
                <Row
                  key={index}
                  lead={<RowIcon icon={kindIcons[kind]} />}
                  title={t.kinds[kind]}
                  detail={built_at ? `${edition} · ${format.date(built_at)}` : t.builtIn}
                />
              ))}
            </Rows>
            <div className="flex flex-col gap-2 border-t p-4 text-[13px] text-muted">
              <ErrorNotice error={update.error} />
              {update.isPending ? <Notice tone="accent">{t.downloading}</Notice> : <p>{t.outside}</p>}
              {sources.some(({ built_at }) => !built_at) && <p>{t.register}</p>}
              {credits.map(({ text, url }) => (
                <a key={url} href={url} target="_blank" rel="noreferrer" className="w-fit text-xs underline">
                  {text}
                </a>
              ))}
            </div>
          </>
        )}
      </Loaded>
      <ScheduledJob name="geoip_update" off={t.geoipOff} />
    </Card>
  );
}
