import { useState } from "react";
import { useSession } from "@/app/session";
import { Notice } from "@/ui/notice";
import { Page } from "@/ui/page";
import { Exports } from "./exports";
import { FilePicker } from "./picker";
import { Review } from "./review";
import type { Kind } from "./run";
import { useText } from "./text";

export function TransferPage() {
  const t = useText();
  const { canEdit, workspace } = useSession();
  return (
    <Page title={t.title} description={t.description} className="max-w-5xl">
      {/* A file that was checked against one workspace must not be imported into another. */}
      <Transfer key={workspace.id} canEdit={canEdit} />
    </Page>
  );
}

function Transfer({ canEdit }: { canEdit: boolean }) {
  const t = useText();
  const [kind, setKind] = useState<Kind>("links");
  const [file, setFile] = useState<File>();
  if (file) return <Review kind={kind} picked={file} onClose={() => setFile(undefined)} />;
  return (
    <>
      {canEdit ? <FilePicker kind={kind} onKind={setKind} onPick={setFile} /> : <Notice>{t.viewer}</Notice>}
      <Exports />
    </>
  );
}
