import { useMutation, useQuery } from "@tanstack/react-query";
import { Building2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, type Schemas } from "@/api/client";
import { instanceQuery } from "@/app/session";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { ErrorNotice } from "@/ui/notice";
import { Loaded } from "@/ui/states";

const useText = messages(
  {
    named: (provider: string) => `Continue with ${provider}`,
    unnamed: "Continue with single sign-on",
    or: "or",
  },
  { named: (provider) => `使用 ${provider} 继续`, unnamed: "使用单点登录继续", or: "或" },
);

interface WaysInProps {
  errand: Schemas["OIDCRequest"];
  /** Takes the place of the form while passwords are off. */
  withoutPasswords?: ReactNode;
  /** The form that asks for a password. */
  children: ReactNode;
}

/** Offers the provider, a password, or both, as the install allows. */
export function WaysIn({ errand, withoutPasswords, children }: WaysInProps) {
  const t = useText();
  return (
    <Loaded query={useQuery(instanceQuery)}>
      {({ sign_in }) => (
        <>
          {sign_in.oidc && <ProviderButton errand={errand} name={sign_in.oidc_name} alone={!sign_in.passwords} />}
          {sign_in.oidc && sign_in.passwords && (
            <p className="flex items-center gap-3 text-xs text-muted before:grow before:border-t after:grow after:border-t">
              {t.or}
            </p>
          )}
          {sign_in.passwords ? children : withoutPasswords}
        </>
      )}
    </Loaded>
  );
}

function ProviderButton({ errand, name, alone }: Pick<WaysInProps, "errand"> & { name: string; alone: boolean }) {
  const t = useText();
  const start = useMutation({
    meta: { inline: true },
    mutationFn: () => body(api.POST("/api/v1/oidc/start", { body: errand })),
    onSuccess: ({ url }) => location.assign(url),
  });
  return (
    <>
      {/* It is not busy after a success, since the browser's Back button brings this page back as it was. */}
      <Button
        size="lg"
        variant={alone ? "primary" : "secondary"}
        icon={Building2}
        busy={start.isPending}
        onClick={() => start.mutate()}
      >
        <span className="truncate">{name ? t.named(name) : t.unnamed}</span>
      </Button>
      <ErrorNotice error={start.error} />
    </>
  );
}
