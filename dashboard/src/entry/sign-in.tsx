import { useMutation } from "@tanstack/react-query";
import { Navigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api } from "@/api/client";
import { EntryPage } from "@/app/appearance";
import { restartAt, useInstance } from "@/app/session";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { ErrorNotice } from "@/ui/notice";
import { useEntryText } from "./text";

export function SignIn() {
  const t = useEntryText();
  const { next } = useSearch({ from: "/sign-in" });
  const instance = useInstance();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useMutation({
    meta: { inline: true },
    mutationFn: () => api.POST("/api/v1/session", { body: { email, password } }),
    onSuccess: () => restartAt(next ?? "/links"),
  });
  if (instance?.setup_needed) return <Navigate to="/setup" replace />;
  return (
    <EntryPage title={t.signInTitle}>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Field label={t.email}>
          <Input
            type="email"
            autoComplete="username"
            required
            autoFocus
            value={email}
            onChange={(event) => setEmail(event.target.value)}
          />
        </Field>
        <Field label={t.password}>
          <Input
            type="password"
            autoComplete="current-password"
            required
            value={password}
            onChange={(event) => setPassword(event.target.value)}
          />
        </Field>
        <ErrorNotice error={signIn.error} />
        <Button type="submit" variant="primary" size="lg" busy={signIn.isPending || signIn.isSuccess} className="mt-1">
          {t.signIn}
        </Button>
      </form>
      <details className="text-[13px] text-muted">
        <summary className="mx-auto w-fit list-none rounded-sm hover:text-ink">{t.forgot}</summary>
        <p className="mt-3">{t.forgotHint}</p>
        <code className="mt-2 block rounded-lg bg-subtle px-3 py-2 wrap-anywhere text-ink">
          hoptrail reset-password {email || "you@example.com"}
        </code>
      </details>
    </EntryPage>
  );
}
