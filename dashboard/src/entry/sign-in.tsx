import { useMutation } from "@tanstack/react-query";
import { Link, Navigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api } from "@/api/client";
import { ApiError } from "@/api/problem";
import { EntryPage } from "@/app/appearance";
import { restartAt, useInstance } from "@/app/session";
import { Field, Input } from "@/ui/field";
import { CodeField } from "./code-field";
import { EntryForm } from "./form";
import { useEntryText } from "./text";
import { WaysIn } from "./ways-in";

const quietLink = "mx-auto w-fit rounded-sm text-[13px] text-muted hover:text-ink";

const wantsCode = (error: Error | null) => error instanceof ApiError && error.code === "code_required";

export function SignIn() {
  const t = useEntryText();
  const { next = "/links" } = useSearch({ from: "/sign-in" });
  const instance = useInstance();
  if (instance?.setup_needed) return <Navigate to="/setup" replace />;
  // A password from the command line works even while passwords are off.
  const rescue = (
    <details>
      <summary className={`${quietLink} list-none`}>{t.rescued}</summary>
      <div className="mt-4">
        <PasswordForm next={next} />
      </div>
    </details>
  );
  return (
    <EntryPage title={t.signInTitle}>
      <WaysIn errand={{ next }} withoutPasswords={rescue}>
        <PasswordForm next={next} />
        <Link to="/forgot-password" className={quietLink}>
          {t.forgot}
        </Link>
      </WaysIn>
    </EntryPage>
  );
}

function PasswordForm({ next }: { next: string }) {
  const t = useEntryText();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  // It is undefined until the server asks for one.
  const [code, setCode] = useState<string>();
  const signIn = useMutation({
    meta: { inline: true },
    mutationFn: () => api.POST("/api/v1/session", { body: { email, password, code } }),
    onSuccess: () => restartAt(next),
    onError: (error) => wantsCode(error) && setCode(""),
  });
  const status = { ...signIn, error: wantsCode(signIn.error) ? null : signIn.error };
  return (
    <EntryForm action={t.signIn} status={status} onSubmit={signIn.mutate}>
      <Field label={t.email}>
        <Input
          type="email"
          autoComplete="username"
          required
          autoFocus
          value={email}
          onChange={(event) => {
            setEmail(event.target.value);
            setCode(undefined);
          }}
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
      {code !== undefined && <CodeField autoFocus value={code} onChange={setCode} />}
    </EntryForm>
  );
}
