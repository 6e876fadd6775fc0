import { useMutation } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api } from "@/api/client";
import { EntryPage } from "@/app/appearance";
import { restartAt } from "@/app/session";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { CodeField } from "./code-field";
import { EntryForm } from "./form";
import { useEntryText } from "./text";

const useText = messages(
  {
    oneMore: "One more step",
    unfinished: "Single sign-on did not finish",
    again: "Start again",
    other: "Something went wrong on the server. Its log has the cause.",
    problems: {
      not_admitted:
        "No account here is connected to you. If you have one, sign in with its password and connect it under Settings → Account, or ask an admin for a reset link. Otherwise ask for an invitation.",
      email_taken:
        "An account already has your e-mail address. Sign in with its password and connect it under Settings → Account, or ask an admin for a reset link.",
      identity_taken: "You are already connected to another account here. Disconnect that one first.",
      not_found: "The invitation or reset link has been used or has expired. Ask for a new one.",
      oidc_denied: "The sign-in was cancelled, or your provider did not allow it.",
      oidc_expired: "This sign-in has expired, was used, or was begun in another tab or at another address.",
      oidc_no_email: "Your provider gave no e-mail address for you, and an account needs one. Tell an admin.",
      oidc_off: "Single sign-on is not set up.",
      oidc_refused: "Your provider’s answer could not be accepted. An admin finds the cause in the server’s log.",
      oidc_unavailable: "Your provider cannot be reached. Try again shortly.",
      disk_full: "The server’s disk is full, so this sign-in could not be saved. Tell an admin.",
      store_unavailable: "The server’s database does not answer. Try again shortly.",
    },
  },
  {
    oneMore: "还差一步",
    unfinished: "单点登录未完成",
    again: "重新开始",
    other: "服务器出错了，原因见其日志。",
    problems: {
      not_admitted:
        "此处没有与你关联的账户。如已有账户，请用密码登录并在“设置 → 账户”中关联，或向管理员索取重置链接；否则请索取邀请。",
      email_taken: "已有账户使用你的邮箱。请用其密码登录并在“设置 → 账户”中关联，或向管理员索取重置链接。",
      identity_taken: "你已关联到此处的另一个账户，请先解除那个关联。",
      not_found: "邀请或重置链接已被使用或已过期，请索取新的链接。",
      oidc_denied: "登录已取消，或身份提供方未允许。",
      oidc_expired: "此次登录已过期、已被使用，或是在其他标签页或地址发起的。",
      oidc_no_email: "身份提供方未提供你的邮箱地址，而创建账户需要邮箱。请告知管理员。",
      oidc_off: "尚未设置单点登录。",
      oidc_refused: "无法接受身份提供方的应答。管理员可在服务器日志中查看原因。",
      oidc_unavailable: "无法连接身份提供方，请稍后重试。",
      disk_full: "服务器磁盘已满，无法保存此次登录。请告知管理员。",
      store_unavailable: "服务器的数据库没有应答，请稍后重试。",
    },
  },
);

/** Where a return from the provider stops: for a two-factor code, or with a problem. */
export function SingleSignOn() {
  const t = useText();
  const entry = useEntryText();
  const { problem, next = "/" } = useSearch({ from: "/single-sign-on" });
  const [code, setCode] = useState("");
  const finish = useMutation({
    meta: { inline: true },
    mutationFn: () => api.POST("/api/v1/oidc/code", { body: { code } }),
    onSuccess: () => restartAt(next),
  });
  return (
    <EntryPage title={problem ? t.unfinished : t.oneMore}>
      {problem ? (
        <Notice tone="danger">{new Map(Object.entries(t.problems)).get(problem) ?? t.other}</Notice>
      ) : (
        <EntryForm action={entry.signIn} status={finish} onSubmit={finish.mutate}>
          <CodeField autoFocus value={code} onChange={setCode} />
        </EntryForm>
      )}
      <Button size="lg" variant={problem ? "secondary" : "ghost"} onClick={() => restartAt(next)}>
        {t.again}
      </Button>
    </EntryPage>
  );
}
