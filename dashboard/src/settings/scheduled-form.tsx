import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Loaded } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { ZonePicker } from "@/ui/zone-picker";
import { useFormMutation } from "./forms";
import { useScheduledText } from "./scheduled-text";

type Schedule = Schemas["ScheduledReport"];

const periods = ["day", "week", "month"] as const;
const hours = Array.from({ length: 24 }, (_, hour) => hour);

interface ScheduleFormProps {
  before?: Schedule;
  chats: Schemas["ReportChat"][];
  mail: boolean;
  onClose: () => void;
}

export function ScheduleForm({ before, chats, mail, onClose }: ScheduleFormProps) {
  const t = useScheduledText();
  const ui = useUiText();
  const { user } = useSession();
  const views = useQuery({ queryKey: queryKeys.savedViews, queryFn: () => body(api.GET("/api/v1/views")) });
  const [viewId, setViewId] = useState(before?.view_id);
  const [every, setEvery] = useState(before?.every ?? "week");
  const [hour, setHour] = useState(before?.hour ?? 8);
  const [zone, setZone] = useState(before?.tz);
  const [emails, setEmails] = useState(before?.emails.join(", ") ?? (mail ? user.email : ""));
  const [chat, setChat] = useState(before?.chat_id ?? "");
  const view_id = viewId ?? views.data?.items[0]?.id ?? "";
  const tz = zone ?? views.data?.items.find(({ id }) => id === view_id)?.tz ?? "UTC";
  const save = useFormMutation(
    () => {
      const plan = { view_id, every, hour, tz, emails: emails.split(/[\s,;，；、]+/).filter(Boolean), chat_id: chat };
      return before
        ? api.PUT("/api/v1/scheduled-reports/{id}", { params: { path: { id: before.id } }, body: plan })
        : api.POST("/api/v1/scheduled-reports", { body: plan });
    },
    [queryKeys.reports],
    onClose,
  );
  const fields = (items: Schemas["SavedView"][]) => (
    <>
      <Field label={t.view} hint={t.viewHint}>
        <Select value={view_id} onChange={(event) => setViewId(event.target.value)}>
          {items.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t.every}>
        <Select value={every} onChange={(event) => setEvery(event.target.value as Schedule["every"])}>
          {periods.map((period) => (
            <option key={period} value={period}>
              {t.periods[period]}
            </option>
          ))}
        </Select>
      </Field>
      <div className="grid grid-cols-[7rem_minmax(0,1fr)] gap-3">
        <Field label={t.hour}>
          <Select value={hour} onChange={(event) => setHour(Number(event.target.value))}>
            {hours.map((each) => (
              <option key={each} value={each}>
                {String(each).padStart(2, "0")}:00
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t.zone}>
          <ZonePicker value={tz} onChange={setZone} />
        </Field>
      </div>
      <Field label={t.emails} hint={mail ? t.emailsHint : t.noMail}>
        <Input
          inputMode="email"
          autoCapitalize="none"
          disabled={!mail && !before?.emails.length}
          value={emails}
          onChange={(event) => setEmails(event.target.value)}
        />
      </Field>
      <Field label={t.chat} hint={t.chatHint}>
        <Select value={chat} onChange={(event) => setChat(event.target.value)}>
          <option value="">{t.noChat}</option>
          {chat && !chats.some(({ id }) => id === chat) && <option value={chat}>{t.goneChat}</option>}
          {chats.map(({ id, name, format }) => (
            <option key={id} value={id}>
              {name || format}
            </option>
          ))}
        </Select>
      </Field>
    </>
  );
  return (
    <FormDialog
      title={before ? t.edit : t.create}
      description={before && t.editHint}
      action={before ? ui.save : t.schedule}
      status={save}
      onSubmit={() => view_id && save.mutate()}
      onClose={onClose}
    >
      <Loaded query={views} rows={3}>
        {({ items }) => (items.length === 0 ? <Notice>{t.noViews}</Notice> : fields(items))}
      </Loaded>
    </FormDialog>
  );
}
