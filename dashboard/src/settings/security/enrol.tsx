import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { CopyButton, CopyInput } from "@/ui/copy";
import { Dialog, FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { useFormMutation } from "../forms";
import { ProofDialog } from "./proof";

const useText = messages(
  {
    title: "Set up an authenticator app",
    hint: "You will need an app such as Google Authenticator, Microsoft Authenticator or 1Password.",
    next: "Continue",
    scan: "Scan this with the app, then enter the code that it shows. Your other devices will be signed out.",
    qr: "QR code for the authenticator app",
    key: "Or enter this key in the app",
    code: "Code from the app",
    confirm: "Turn on",
    save: "Save your recovery codes",
    saveHint: "Each signs you in once if you lose your phone. Keep them somewhere else. They are not shown again.",
    copy: "Copy all",
    saved: "I have saved them",
  },
  {
    title: "设置验证器应用",
    hint: "你需要一个验证器应用，例如 Google Authenticator、Microsoft Authenticator 或 1Password。",
    next: "继续",
    scan: "用应用扫描此二维码，再输入它显示的验证码。你的其他设备将退出登录。",
    qr: "供验证器应用扫描的二维码",
    key: "或在应用中输入此密钥",
    code: "应用中的验证码",
    confirm: "开启",
    save: "请保存恢复码",
    saveHint: "手机丢失时，每个恢复码可用于登录一次。请将它们存放在别处，之后不再显示。",
    copy: "全部复制",
    saved: "我已保存",
  },
);

/** The steps of turning two-factor codes on, or of moving them to another phone. */
export function Enrol({ onClose }: { onClose: () => void }) {
  const t = useText();
  const [secret, setSecret] = useState<Schemas["NewTOTP"]>();
  const [code, setCode] = useState("");
  const confirm = useFormMutation(
    () => body(api.PUT("/api/v1/me/totp", { body: { code } })),
    [queryKeys.me, queryKeys.security],
  );
  if (confirm.data) return <RecoveryCodes codes={confirm.data.recovery_codes} onClose={onClose} />;
  if (!secret) {
    return (
      <ProofDialog
        title={t.title}
        description={t.hint}
        action={t.next}
        call={(proof) => body(api.POST("/api/v1/me/totp", { body: proof }))}
        onDone={setSecret}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title={t.title}
      description={t.scan}
      action={t.confirm}
      status={confirm}
      onSubmit={confirm.mutate}
      // The answer holds the recovery codes, which are not to be had again.
      onClose={() => confirm.isPending || onClose()}
    >
      <Squares rows={secret.qr} label={t.qr} />
      <Field label={t.key}>
        <CopyInput value={new URL(secret.uri).searchParams.get("secret") ?? ""} />
      </Field>
      <Field label={t.code}>
        <Input
          required
          inputMode="numeric"
          autoComplete="one-time-code"
          value={code}
          onChange={(event) => setCode(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

/** A QR code, black on white in either theme, with the margin of four squares that scanners need. */
function Squares({ rows, label }: { rows: string[]; label: string }) {
  const path = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x + 4} ${y + 4}h1v1h-1z` : "")));
  const size = rows.length + 8;
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-52 self-center rounded-lg border bg-white"
    >
      <path d={path.join("")} fill="black" />
    </svg>
  );
}

export function RecoveryCodes({ codes, onClose }: { codes: string[]; onClose: () => void }) {
  const t = useText();
  const footer = (
    <>
      <CopyButton text={codes.join("\n")}>{t.copy}</CopyButton>
      <Button type="submit" variant="primary">
        {t.saved}
      </Button>
    </>
  );
  return (
    <Dialog title={t.save} description={t.saveHint} footer={footer} onSubmit={onClose} onClose={onClose}>
      <ul className="grid gap-x-4 gap-y-1 rounded-lg bg-subtle p-3 text-center font-mono text-[13px] sm:grid-cols-2">
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
    </Dialog>
  );
}
