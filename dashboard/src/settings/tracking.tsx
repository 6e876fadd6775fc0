import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { messages } from "@/i18n/language";
import { useTrackingText } from "@/links/tracking";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "./forms";
import { useCommonText } from "./text";

const useText = messages(
  {
    title: "New links",
    hint: "What a link starts with. Each link can be set otherwise.",
    existing: "Existing links stay as they are. Select them in the list to change many at once.",
    ownersOnly: "Only an owner can change this.",
  },
  {
    title: "新链接",
    hint: "新链接的默认设置，每个链接都可以单独修改。",
    existing: "已有的链接不受影响。可在列表中选中多个链接一起修改。",
    ownersOnly: "仅所有者可以修改。",
  },
);

/** Whether new links track conversions. */
export function TrackingDefault() {
  const settings = useQuery({ queryKey: queryKeys.workspace, queryFn: () => body(api.GET("/api/v1/workspace")) });
  return <Loaded query={settings}>{(saved) => <Form key={saved.id} saved={saved.track_conversions} />}</Loaded>;
}

function Form({ saved }: { saved: boolean }) {
  const t = useText();
  const tracking = useTrackingText();
  const common = useCommonText();
  const { isOwner } = useSession();
  const [chosen, setChosen] = useState<boolean>();
  const on = chosen ?? saved;
  const save = useFormMutation(
    () => api.PATCH("/api/v1/workspace", { body: { track_conversions: on } }),
    [queryKeys.workspace],
    () => toast(common.saved),
  );
  return (
    <FormCard
      title={t.title}
      description={t.hint}
      note={isOwner ? t.existing : t.ownersOnly}
      disabled={!isOwner || on === saved}
      status={save}
      onSubmit={save.mutate}
    >
      <Switch
        label={tracking.track}
        hint={tracking.hint}
        disabled={!isOwner}
        checked={on}
        onCheckedChange={setChosen}
      />
    </FormCard>
  );
}
