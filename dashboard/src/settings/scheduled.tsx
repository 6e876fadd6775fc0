import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { CalendarClock, Pencil, Plus, Send, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { MenuItem } from "@/ui/menu";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Empty } from "@/ui/states";
import { toast } from "@/ui/toast";
import { Confirm } from "./forms";
import { LoadedRows, Row, RowIcon, RowMenu } from "./rows";
import { ScheduleForm } from "./scheduled-form";
import { useScheduledText } from "./scheduled-text";
import { useCommonText } from "./text";

type Schedule = Schemas["ScheduledReport"];

const chatsQuery = queryOptions({
  queryKey: queryKeys.reportChats,
  queryFn: () => body(api.GET("/api/v1/scheduled-reports/chats")),
});

export function ScheduledReports() {
  const t = useScheduledText();
  const common = useCommonText();
  const format = useFormat();
  const mail = useInstance()?.sign_in.reset_by_mail ?? true;
  const schedules = useQuery({
    queryKey: queryKeys.scheduledReports,
    queryFn: () => body(api.GET("/api/v1/scheduled-reports")),
  });
  const chats = useQuery(chatsQuery).data?.items;
  const [editing, setEditing] = useState<Schedule | "new">();
  const [removing, setRemoving] = useState<Schedule>();
  const send = useMutation({
    mutationFn: (id: string) => body(api.POST("/api/v1/scheduled-reports/{id}/send", { params: { path: { id } } })),
    onSuccess: ({ mails, webhooks, problem }) =>
      toast(`${t.sent(mails, webhooks)} ${problem ? t.problems[problem] : ""}`),
  });
  const row = (schedule: Schedule) => {
    const chat = chats?.find(({ id }) => id === schedule.chat_id);
    const receivers = schedule.emails.map((to) => (schedule.unsubscribed.includes(to) ? t.unsubscribed(to) : to));
    if (schedule.chat_id && chats) receivers.push(chat ? chat.name || chat.format : t.goneChat);
    return (
      <Row
        key={schedule.id}
        lead={<RowIcon icon={CalendarClock} />}
        title={schedule.name}
        badges={<Badge>{t.short[schedule.every]}</Badge>}
        whole
        detail={
          <>
            <p className="line-clamp-3">{receivers.join(", ") || t.webhooks}</p>
            <p>
              {t.next(format.dateTime(schedule.next_at))} · {t.by(schedule.scheduled_by)}
            </p>
            {schedule.problem && <p className="text-danger">{t.problems[schedule.problem]}</p>}
          </>
        }
      >
        <Button
          size="sm"
          icon={Send}
          busy={send.isPending && send.variables === schedule.id}
          onClick={() => send.mutate(schedule.id)}
        >
          <span className="max-sm:sr-only">{t.sendNow}</span>
        </Button>
        <RowMenu name={schedule.name}>
          <MenuItem icon={Pencil} onSelect={() => setEditing(schedule)}>
            {common.edit}
          </MenuItem>
          <MenuItem danger icon={Trash2} onSelect={() => setRemoving(schedule)}>
            {t.remove}
          </MenuItem>
        </RowMenu>
      </Row>
    );
  };
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      {t.create}
    </Button>
  );
  return (
    <>
      {!mail && <Notice>{t.noMail}</Notice>}
      <Card>
        <CardHeader title={t.title} description={t.hint} actions={create} />
        <LoadedRows
          query={schedules}
          empty={
            <Empty icon={CalendarClock} title={t.none}>
              {t.noneHint}
            </Empty>
          }
        >
          {row}
        </LoadedRows>
      </Card>
      {editing && (
        <ScheduleForm
          before={editing === "new" ? undefined : editing}
          chats={chats ?? []}
          mail={mail}
          onClose={() => setEditing(undefined)}
        />
      )}
      {removing && (
        <Confirm
          title={t.removeTitle}
          description={t.removeHint}
          action={t.remove}
          call={() => api.DELETE("/api/v1/scheduled-reports/{id}", { params: { path: { id: removing.id } } })}
          stale={[queryKeys.reports]}
          done={t.removed}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </>
  );
}
