import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { ErrorNotice } from "@/ui/notice";

interface EntryFormProps {
  action: string;
  status: { isPending: boolean; isSuccess: boolean; error: Error | null };
  onSubmit: () => void;
  children: ReactNode;
}

/** The form of an EntryPage. It stays busy after a success, while the next page loads. */
export function EntryForm({ action, status, onSubmit, children }: EntryFormProps) {
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
      <ErrorNotice error={status.error} />
      <Button type="submit" variant="primary" size="lg" busy={status.isPending || status.isSuccess} className="mt-1">
        {action}
      </Button>
    </form>
  );
}
