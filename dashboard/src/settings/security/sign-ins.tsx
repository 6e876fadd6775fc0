import { useMutation, useQuery } from "@tanstack/react-query";
import { MonitorSmartphone } from "lucide-react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card, CardHeader } from "@/ui/page";
import { toast } from "@/ui/toast";
import { LoadedRows, Row, RowIcon } from "../rows";

const useText = messages(
  {
    title: "Where you are signed in",
    hint: "If you do not know one of these, end it and change your password.",
    unknown: "Unknown browser",
    current: "This one",
    since: { password: (day: string) => `By password on ${day}`, oidc: (day: string) => `By single sign-on on ${day}` },
    used: (when: string) => `Last active ${when}`,
    end: "End",
    endOne: (name: string) => `End the sign-in of ${name}`,
    endOthers: "End all others",
    ended: "Signed out there.",
  },
  {
    title: "已登录的设备",
    hint: "如有不认识的设备，请结束其登录并修改密码。",
    unknown: "未知浏览器",
    current: "当前设备",
    since: { password: (day) => `${day} 通过密码登录`, oidc: (day) => `${day} 通过单点登录` },
    used: (when) => `最近活动：${when}`,
    end: "结束",
    endOne: (name) => `结束 ${name} 的登录`,
    endOthers: "结束其他所有登录",
    ended: "已在该处退出登录。",
  },
);

export function SignIns() {
  const t = useText();
  const format = useFormat();
  const all = useQuery({ queryKey: queryKeys.sessions, queryFn: () => body(api.GET("/api/v1/me/sessions")) });
  const end = useMutation({
    mutationFn: (id?: string) =>
      id ? api.DELETE("/api/v1/me/sessions/{id}", { params: { path: { id } } }) : api.DELETE("/api/v1/me/sessions"),
    onSuccess: () => toast(t.ended),
    onSettled: () => queries.invalidateQueries({ queryKey: queryKeys.sessions }),
  });
  const endOthers = all.data?.items.some((each) => !each.current) && (
    <Button size="sm" busy={end.isPending && !end.variables} onClick={() => end.mutate(undefined)}>
      {t.endOthers}
    </Button>
  );
  const row = ({ id, current, browser, os, ip, method, created_at, last_used_at }: Schemas["SignIn"]) => {
    const name = [browser, os].filter(Boolean).join(" · ") || t.unknown;
    const used = !current && last_used_at && t.used(format.ago(last_used_at));
    return (
      <Row
        key={id}
        lead={<RowIcon icon={MonitorSmartphone} />}
        title={name}
        badges={current && <Badge tone="accent">{t.current}</Badge>}
        detail={[ip, t.since[method](format.date(created_at)), used].filter(Boolean).join(" · ")}
      >
        {!current && (
          <Button
            size="sm"
            aria-label={t.endOne(name)}
            busy={end.isPending && end.variables === id}
            onClick={() => end.mutate(id)}
          >
            {t.end}
          </Button>
        )}
      </Row>
    );
  };
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} actions={endOthers} />
      <LoadedRows query={all} rows={1}>
        {row}
      </LoadedRows>
    </Card>
  );
}
