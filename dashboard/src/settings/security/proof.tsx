import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { meQuery } from "@/app/session";
import { CodeField } from "@/entry/code-field";
import { messages } from "@/i18n/language";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { useFormMutation } from "../forms";

const useText = messages(
  { password: "Your password", optional: "Leave it empty if you came by single sign-on in the last 10 minutes." },
  { password: "你的密码", optional: "如果你在 10 分钟内通过单点登录进入，可以留空。" },
);

export const useSecurity = () =>
  useQuery({ queryKey: queryKeys.security, queryFn: () => body(api.GET("/api/v1/me/security")) });

interface ProofDialogProps<T> {
  title: string;
  description: string;
  action: string;
  danger?: boolean;
  call: (proof: Schemas["ProofRequest"]) => Promise<T>;
  onDone: (result: T) => void;
  onClose: () => void;
}

/** Asks for the password, and a code if they are on, before a change to how the user signs in. */
export function ProofDialog<T>({ call, onDone, ...dialog }: ProofDialogProps<T>) {
  const t = useText();
  const user = useQuery(meQuery).data?.user;
  const security = useSecurity();
  const [password, setPassword] = useState("");
  const [code, setCode] = useState("");
  const change = useFormMutation(() => call({ password, code }), [queryKeys.me, queryKeys.security], onDone);
  return (
    <FormDialog status={change} onSubmit={change.mutate} {...dialog}>
      <Loaded query={security} rows={1}>
        {({ has_password, connected }) =>
          has_password && (
            <Field label={t.password} hint={connected && t.optional}>
              <Input
                type="password"
                autoComplete="current-password"
                autoFocus
                required={!connected}
                value={password}
                onChange={(event) => setPassword(event.target.value)}
              />
            </Field>
          )
        }
      </Loaded>
      {user?.two_factor && <CodeField value={code} onChange={setCode} />}
    </FormDialog>
  );
}
