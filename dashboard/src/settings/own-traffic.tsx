import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Field, Lines } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "./forms";
import { useCommonText } from "./text";

const useText = messages(
  {
    title: "Own traffic",
    hint: "New clicks from these addresses count as bots, so that your team's tests stay out of the numbers.",
    label: "Excluded addresses and networks",
    format: "One on each line, such as 203.0.113.7 or 203.0.113.0/24. Up to 100.",
    addMine: "Add my address",
    local: "This is a local address. If it is a proxy's, adding it excludes every visitor.",
    ownersOnly: "Only an owner can change this.",
    earlier: "Earlier clicks stay as they are.",
  },
  {
    title: "自有流量",
    hint: "来自这些地址的新点击会计为机器人，团队自己的测试就不会影响数据。",
    label: "排除的地址和网段",
    format: "每行一个，例如 203.0.113.7 或 203.0.113.0/24，最多 100 个。",
    addMine: "添加我的地址",
    local: "这是本地地址。如果它属于代理，添加后所有访客都会被排除。",
    ownersOnly: "仅所有者可以修改。",
    earlier: "之前的点击不受影响。",
  },
);

/** The networks whose clicks are the team's own. */
export function OwnTraffic() {
  const settings = useQuery({ queryKey: queryKeys.workspace, queryFn: () => body(api.GET("/api/v1/workspace")) });
  return <Loaded query={settings}>{(saved) => <Form key={saved.id} saved={saved} />}</Loaded>;
}

function Form({ saved: { excluded_networks, caller } }: { saved: Schemas["WorkspaceSettings"] }) {
  const t = useText();
  const common = useCommonText();
  const { isOwner } = useSession();
  // Until something is typed, the box follows what is saved.
  const [typed, setTyped] = useState<string>();
  const text = typed ?? excluded_networks.join("\n");
  const networks = text.split(/[\s,;，；、]+/).filter(Boolean);
  const save = useFormMutation(
    () => api.PATCH("/api/v1/workspace", { body: { excluded_networks: networks } }).then(() => text),
    [queryKeys.workspace],
    (sent) => {
      setTyped((now) => (now === sent ? undefined : now));
      toast(common.saved);
    },
  );
  return (
    <FormCard
      title={t.title}
      description={t.hint}
      note={isOwner ? t.earlier : t.ownersOnly}
      disabled={!isOwner || networks.join() === excluded_networks.join()}
      status={save}
      onSubmit={save.mutate}
    >
      <Field label={t.label} hint={t.format}>
        <Lines disabled={!isOwner} value={text} onChange={(e) => setTyped(e.target.value)} />
      </Field>
      {isOwner && caller.network && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
          <Button
            size="sm"
            icon={Plus}
            disabled={networks.includes(caller.network)}
            onClick={() => setTyped([...networks, caller.network].join("\n"))}
          >
            {t.addMine}
          </Button>
          <code className="text-[13px] wrap-anywhere text-muted">{caller.network}</code>
          {caller.local && <p className="w-full text-xs/normal text-muted">{t.local}</p>}
        </div>
      )}
    </FormCard>
  );
}
