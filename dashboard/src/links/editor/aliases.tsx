import { Link2 } from "lucide-react";
import { Combobox, toggled } from "@/ui/combobox";
import { Field } from "@/ui/field";
import { Switch } from "@/ui/switch";
import { optionsOf } from "../tags";
import { useAppText } from "./app-text";
import type { Editing } from "./draft";
import { Fold } from "./fold";

/** The further addresses at which the link answers: its aliases, and the paths below it. */
export function AliasesFold({ draft, set, errorOf }: Editing) {
  const t = useAppText();
  const { aliases, forward_path } = draft;
  const summary = [...aliases.map((alias) => `/${alias}`), ...(forward_path ? [t.forwardPath] : [])].join(" · ");
  const pathError = errorOf("forward_path");
  return (
    <Fold icon={Link2} title={t.addresses} summary={summary} refused={Boolean(errorOf("aliases") ?? pathError)}>
      <Field label={t.aliases} hint={t.aliasesHint} error={errorOf("aliases")}>
        <Combobox
          multiple
          creatable
          label={t.aliases}
          placeholder={t.addAlias}
          options={optionsOf(aliases)}
          selected={aliases}
          onPick={(alias) => set({ aliases: toggled(aliases, alias) })}
        />
      </Field>
      <Switch
        label={t.forwardPath}
        hint={
          pathError ? (
            <span role="alert" className="text-danger">
              {pathError}
            </span>
          ) : (
            t.forwardPathHint(draft.slug.trim() || "guide")
          )
        }
        checked={forward_path}
        onCheckedChange={(on) => set({ forward_path: on })}
      />
    </Fold>
  );
}
