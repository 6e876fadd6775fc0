import { lazy, Suspense } from "react";
import type { BulkDialogProps } from "./change";

// The list is the first screen, and need not wait for these.
const dialogs = {
  move: lazy(() => import("./move")),
  expire: lazy(() => import("./expire")),
  replace: lazy(() => import("./replace")),
};

export type BulkEdit = keyof typeof dialogs;

export function BulkDialog({ edit, ...props }: BulkDialogProps & { edit: BulkEdit }) {
  const Dialog = dialogs[edit];
  return (
    <Suspense>
      <Dialog {...props} />
    </Suspense>
  );
}
