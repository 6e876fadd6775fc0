import { Link } from "@tanstack/react-router";
import { Unlink } from "lucide-react";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Notice } from "@/ui/notice";
import type { ShortLink } from "./api";

export const useBrokenText = messages(
  {
    broken: "Broken",
    causes: {
      timeout: "no answer in time",
      dns: "its name is not found",
      connection: "no connection",
      tls: "its certificate is not valid",
      redirects: "its redirects lead nowhere",
    },
    answers: (status: string) => `it answers ${status}`,
    since: (when: string, cause: string) => `The destination has been broken since ${when}: ${cause}.`,
    diverted: "Its visitors go to the fallback until it works again.",
    fallback: "Fallback while the destination is broken",
    hasFallback: "Fallback",
    fallbackHint: "Visitors go here until the destination works again. It needs the checks of destinations, in",
    settings: "Settings → Alerts",
  },
  {
    broken: "已失效",
    causes: {
      timeout: "响应超时",
      dns: "域名无法解析",
      connection: "无法连接",
      tls: "证书无效",
      redirects: "重定向没有终点",
    },
    answers: (status) => `返回 ${status}`,
    since: (when, cause) => `目标网址自 ${when} 起失效：${cause}。`,
    diverted: "恢复之前，访客会转到备用网址。",
    fallback: "目标失效时的备用网址",
    hasFallback: "备用网址",
    fallbackHint: "目标网址恢复之前，访客会转到这里。需要先开启目标网址检查：",
    settings: "设置 → 提醒",
  },
);

function useStory({ broken, fallback_url }: ShortLink) {
  const t = useBrokenText();
  const format = useFormat();
  if (!broken) return undefined;
  const causes: Partial<Record<string, string>> = t.causes;
  const since = t.since(format.dateTime(broken.since), causes[broken.cause] ?? t.answers(broken.cause));
  return fallback_url ? `${since} ${t.diverted}` : since;
}

export function BrokenBadge({ link }: { link: ShortLink }) {
  const t = useBrokenText();
  const story = useStory(link);
  if (!story) return null;
  return (
    <Badge tone="danger" icon={Unlink} title={story}>
      {t.broken}
    </Badge>
  );
}

export function BrokenNotice({ link }: { link: ShortLink }) {
  const story = useStory(link);
  return story && <Notice tone="warning">{story}</Notice>;
}

export function FallbackHint() {
  const t = useBrokenText();
  return (
    <>
      {t.fallbackHint}{" "}
      <Link to="/settings/$section" params={{ section: "alerts" }} className="link">
        {t.settings}
      </Link>
    </>
  );
}
