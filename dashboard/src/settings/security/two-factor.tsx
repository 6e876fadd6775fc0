import { ListRestart, ShieldCheck, ShieldOff, Smartphone } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { useSession } from "@/app/session";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { toast } from "@/ui/toast";
import { Row, RowIcon, RowMenu, Rows } from "../rows";
import { Enrol, RecoveryCodes } from "./enrol";
import { ProofDialog, useSecurity } from "./proof";

const useText = messages(
  {
    title: "Two-factor codes",
    hint: "Each sign-in also asks for a code from your phone, so a stolen password is not enough.",
    app: "Authenticator app",
    on: "On",
    off: "Off",
    setUp: "Set up",
    left: (count: number) => `${count} recovery ${count === 1 ? "code" : "codes"} left`,
    required: "Required by a workspace",
    move: "Move to another phone",
    renew: "New recovery codes",
    renewHint: "The ones that you have stop working.",
    end: "Turn off",
    endTitle: "Turn two-factor codes off?",
    endHint: "Your app’s codes and your recovery codes stop working, and your other devices are signed out.",
    ended: "Two-factor codes are off.",
  },
  {
    title: "两步验证",
    hint: "每次登录还需输入手机上的验证码，仅凭被盗的密码无法登录。",
    app: "验证器应用",
    on: "已开启",
    off: "未开启",
    setUp: "设置",
    left: (count) => `剩余 ${count} 个恢复码`,
    required: "工作区要求开启",
    move: "迁移到另一部手机",
    renew: "生成新的恢复码",
    renewHint: "现有的恢复码将失效。",
    end: "关闭",
    endTitle: "关闭两步验证？",
    endHint: "应用中的验证码和恢复码将失效，你的其他设备将退出登录。",
    ended: "已关闭两步验证。",
  },
);

export function TwoFactor() {
  const t = useText();
  const { user, workspaces } = useSession();
  const left = useSecurity().data?.recovery_codes_left;
  const [step, setStep] = useState<"enrol" | "renew" | "end" | string[]>();
  const close = () => setStep(undefined);
  const required = workspaces.some((each) => each.require_two_factor);
  const facts = [user.two_factor && left !== undefined && t.left(left), required && t.required];
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} />
      <Rows>
        <Row
          lead={<RowIcon icon={ShieldCheck} />}
          title={t.app}
          badges={user.two_factor ? <Badge tone="success">{t.on}</Badge> : <Badge>{t.off}</Badge>}
          detail={facts.filter(Boolean).join(" · ")}
        >
          {user.two_factor ? (
            <RowMenu name={t.app}>
              <MenuItem icon={Smartphone} onSelect={() => setStep("enrol")}>
                {t.move}
              </MenuItem>
              <MenuItem icon={ListRestart} onSelect={() => setStep("renew")}>
                {t.renew}
              </MenuItem>
              <MenuItem danger icon={ShieldOff} disabled={required} onSelect={() => setStep("end")}>
                {t.end}
              </MenuItem>
            </RowMenu>
          ) : (
            <Button size="sm" onClick={() => setStep("enrol")}>
              {t.setUp}
            </Button>
          )}
        </Row>
      </Rows>
      {step === "enrol" && <Enrol onClose={close} />}
      {step === "renew" && (
        <ProofDialog
          title={t.renew}
          description={t.renewHint}
          action={t.renew}
          call={(proof) => body(api.POST("/api/v1/me/recovery-codes", { body: proof }))}
          onDone={({ recovery_codes }) => setStep(recovery_codes)}
          onClose={close}
        />
      )}
      {step === "end" && (
        <ProofDialog
          danger
          title={t.endTitle}
          description={t.endHint}
          action={t.end}
          call={(proof) => api.DELETE("/api/v1/me/totp", { body: proof })}
          onDone={() => {
            toast(t.ended);
            close();
          }}
          onClose={close}
        />
      )}
      {Array.isArray(step) && <RecoveryCodes codes={step} onClose={close} />}
    </Card>
  );
}
