import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { Field, Select } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "../forms";
import { useCommonText } from "../text";
import { useWebhookText } from "./text";

type Language = Schemas["WorkspaceSettings"]["language"];

/** The language in which the workspace is written to. Each member's dashboard has its own. */
export function MessageLanguage() {
  const settings = useQuery({ queryKey: queryKeys.workspace, queryFn: () => body(api.GET("/api/v1/workspace")) });
  return <Loaded query={settings}>{(saved) => <Form key={saved.id} saved={saved.language} />}</Loaded>;
}

function Form({ saved }: { saved: Language }) {
  const t = useWebhookText();
  const common = useCommonText();
  const [chosen, setChosen] = useState<Language>();
  const language = chosen ?? saved;
  const save = useFormMutation(
    () => api.PATCH("/api/v1/workspace", { body: { language } }),
    [queryKeys.workspace],
    () => toast(common.saved),
  );
  return (
    <FormCard
      title={t.languageTitle}
      description={t.languageHint}
      disabled={language === saved}
      status={save}
      onSubmit={save.mutate}
    >
      <Field label={t.language}>
        <Select value={language} onChange={(e) => setChosen(e.target.value as Language)}>
          <option value="en">English</option>
          <option value="zh">中文</option>
        </Select>
      </Field>
    </FormCard>
  );
}
