import { Building2 } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Confirm } from "../forms";
import { Row, RowIcon, Rows } from "../rows";
import { ProofDialog, useSecurity } from "./proof";

const useText = messages(
  {
    title: "Single sign-on",
    hint: "Sign in with your organisation’s account.",
    provider: "Your organisation",
    connected: "Connected",
    connect: "Connect",
    connectHint: "Next you sign in at your organisation, and come back here.",
    disconnect: "Disconnect",
    disconnectTitle: "Disconnect single sign-on?",
    disconnectHint: "You will sign in with your password.",
    disconnected: "Single sign-on is disconnected.",
  },
  {
    title: "单点登录",
    hint: "使用你所在组织的账户登录。",
    provider: "你的组织",
    connected: "已关联",
    connect: "关联",
    connectHint: "接下来你将在组织的页面登录，然后回到这里。",
    disconnect: "解除关联",
    disconnectTitle: "解除单点登录的关联？",
    disconnectHint: "之后你将使用密码登录。",
    disconnected: "已解除单点登录的关联。",
  },
);

/** Connects the account to the install's provider, if there is one. */
export function Identity() {
  const t = useText();
  const ways = useInstance()?.sign_in;
  const security = useSecurity();
  const [step, setStep] = useState<"connect" | "disconnect">();
  const close = () => setStep(undefined);
  if (!ways?.oidc) return null;
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} />
      <Loaded query={security} rows={1}>
        {({ connected, identity_email, has_password }) => (
          <Rows>
            <Row
              lead={<RowIcon icon={Building2} />}
              title={ways.oidc_name || t.provider}
              badges={connected && <Badge tone="success">{t.connected}</Badge>}
              detail={identity_email}
            >
              {(!connected || (has_password && ways.passwords)) && (
                <Button size="sm" onClick={() => setStep(connected ? "disconnect" : "connect")}>
                  {connected ? t.disconnect : t.connect}
                </Button>
              )}
            </Row>
          </Rows>
        )}
      </Loaded>
      {step === "connect" && (
        <ProofDialog
          title={t.title}
          description={t.connectHint}
          action={t.connect}
          call={(proof) => body(api.POST("/api/v1/me/identity", { body: { ...proof, next: location.pathname } }))}
          onDone={({ url }) => location.assign(url)}
          onClose={close}
        />
      )}
      {step === "disconnect" && (
        <Confirm
          title={t.disconnectTitle}
          description={t.disconnectHint}
          action={t.disconnect}
          call={() => api.DELETE("/api/v1/me/identity")}
          stale={[queryKeys.security]}
          done={t.disconnected}
          onClose={close}
        />
      )}
    </Card>
  );
}
