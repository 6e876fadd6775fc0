import { useMutation } from "@tanstack/react-query";
import { Navigate, useSearch } from "@tanstack/react-router";
import { useState, type ChangeEvent } from "react";
import { api } from "@/api/client";
import { EntryPage } from "@/app/appearance";
import { restartAt, useInstance } from "@/app/session";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { ErrorNotice } from "@/ui/notice";
import { useEntryText } from "./text";

export function Setup() {
  const t = useEntryText();
  const { token } = useSearch({ from: "/setup" });
  const instance = useInstance();
  if (instance && !instance.setup_needed) return <Navigate to="/" replace />;
  return (
    <EntryPage title={t.setupTitle} description={token ? t.setupHint : t.noToken}>
      {token ? (
        <OwnerForm token={token} />
      ) : (
        <code className="rounded-lg bg-subtle px-3 py-2 text-[13px] wrap-anywhere">
          {location.origin}/setup?token=…
        </code>
      )}
    </EntryPage>
  );
}

function OwnerForm({ token }: { token: string }) {
  const t = useEntryText();
  const [owner, setOwner] = useState({ name: "", email: "", password: "", workspace: "" });
  const bind = (key: keyof typeof owner) => ({
    value: owner[key],
    onChange: (event: ChangeEvent<HTMLInputElement>) => setOwner({ ...owner, [key]: event.target.value }),
  });
  const create = useMutation({
    meta: { inline: true },
    mutationFn: () => api.POST("/api/v1/setup", { body: { ...owner, token, workspace: owner.workspace || undefined } }),
    onSuccess: () => restartAt("/links"),
  });
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate();
      }}
    >
      <Field label={t.name}>
        <Input autoComplete="name" required autoFocus {...bind("name")} />
      </Field>
      <Field label={t.email}>
        <Input type="email" autoComplete="username" required {...bind("email")} />
      </Field>
      <Field label={t.password} hint={t.passwordHint}>
        <Input type="password" autoComplete="new-password" required minLength={8} {...bind("password")} />
      </Field>
      <Field label={t.workspace} hint={t.workspaceHint}>
        <Input autoComplete="organization" {...bind("workspace")} />
      </Field>
      <ErrorNotice error={create.error} />
      <Button type="submit" variant="primary" size="lg" busy={create.isPending || create.isSuccess} className="mt-1">
        {t.create}
      </Button>
    </form>
  );
}
