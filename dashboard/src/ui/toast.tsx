import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useProblemText } from "@/api/problem";
import { observable } from "@/app/preference";
import { Button, IconButton } from "./button";
import { useUiText } from "./text";

interface Toast {
  id: number;
  message: string | Error;
  undo?: () => unknown;
}

const toasts = observable<Toast[]>([]);
let lastId = 0;

/** Says briefly what was done, or what went wrong if given an error. With undo, it offers to take that back. */
export function toast(message: string | Error, options: Pick<Toast, "undo"> = {}) {
  toasts.set([...toasts.get().slice(-2), { id: ++lastId, message, ...options }]);
}

function dismiss(id: number) {
  toasts.set(toasts.get().filter((other) => other.id !== id));
}

/** Where toasts appear. */
export function Toaster() {
  const t = useUiText();
  return (
    <section
      aria-live="polite"
      aria-label={t.notifications}
      className="pointer-events-none fixed inset-x-4 z-60 flex flex-col items-center gap-2 max-md:top-2 md:bottom-6 md:items-end"
    >
      {toasts.useValue().map((item) => (
        <ToastCard key={item.id} {...item} />
      ))}
    </section>
  );
}

function ToastCard({ id, message, undo }: Toast) {
  const t = useUiText();
  const explain = useProblemText();
  const [held, setHeld] = useState(false);
  const failed = message instanceof Error;
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(() => dismiss(id), undo || failed ? 12_000 : 4000);
    return () => clearTimeout(timer);
  }, [id, held, undo, failed]);
  const takeBack = () => {
    dismiss(id);
    Promise.resolve(undo?.()).catch((error: Error) => toast(error));
  };
  return (
    <div
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
      className="floating pointer-events-auto flex max-w-[min(28rem,100%)] items-center gap-2.5 py-1.5 pr-1.5 pl-3.5"
    >
      {failed ? <CircleAlert className="text-danger" /> : <CircleCheck className="text-success" />}
      <p className="line-clamp-4 py-1.5 wrap-anywhere">{failed ? explain(message) : message}</p>
      {undo && (
        <Button size="sm" onClick={takeBack}>
          {t.undo}
        </Button>
      )}
      <IconButton icon={X} label={t.close} onClick={() => dismiss(id)} />
    </div>
  );
}
