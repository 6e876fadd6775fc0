import { useMutation } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { useState } from "react";
import { api, body, keepReportPass } from "@/api/client";
import { EntryPage } from "@/app/appearance";
import { EntryForm } from "@/entry/form";
import { messages } from "@/i18n/language";
import { Field, Input } from "@/ui/field";

const useText = messages(
  {
    title: "This report has a password",
    hint: "Ask whoever sent you its address.",
    password: "Password",
    open: "Open the report",
  },
  { title: "此报告需要密码", hint: "请向分享者索取密码。", password: "密码", open: "打开报告" },
);

/** Asks for a shared report's password. */
export function ReportLock({ onOpen }: { onOpen: () => unknown }) {
  const t = useText();
  const { token } = useParams({ from: "/report/$token" });
  const [password, setPassword] = useState("");
  const unlock = useMutation({
    meta: { inline: true },
    mutationFn: () => body(api.POST("/api/v1/report/unlock", { body: { token, password } })),
    onSuccess(pass) {
      keepReportPass(token, pass.token);
      return onOpen();
    },
  });
  return (
    <EntryPage title={t.title} description={t.hint}>
      <EntryForm action={t.open} status={unlock} onSubmit={unlock.mutate}>
        <Field label={t.password}>
          <Input
            type="password"
            required
            autoFocus
            value={password}
            onChange={(event) => setPassword(event.target.value)}
          />
        </Field>
      </EntryForm>
    </EntryPage>
  );
}
