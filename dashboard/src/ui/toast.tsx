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
  /** A button other than Undo. A toast that has one stays until it is closed, since it asks for something. */
  action?: { label: string; run: () => unknown };
}

const toasts = observable<Toast[]>([]);
let lastId = 0;

/** Says briefly what was done, or what went wrong if given an error. With undo, it offers to take that back. */
export function toast(message: string | Error, options: Pick<Toast, "undo" | "action"> = {}) {
  // Only the last step can be undone, which also keeps a pile of toasts from reaching the list's bar on a phone.
  const others = toasts.get().filter(({ undo }) => !(undo && options.undo));
  toasts.set([...others.slice(-2), { id: ++lastId, message, ...options }]);
}

function dismiss(id: number) {
  toasts.set(toasts.get().filter((other) => other.id !== id));
}

/**
 * Where toasts appear. On a phone, Undo must not lie where the next tap goes, so they keep off the list's bar at the
 * top, and go there only while an element with data-bottom-actions has buttons at the bottom.
 */
export function Toaster() {
  const t = useUiText();
  return (
    <section
      aria-live="polite"
      aria-label={t.notifications}
      className="pointer-events-none fixed inset-x-4 z-60 flex flex-col items-center gap-2 bottom-16 md:bottom-6 md:items-end max-md:[body:has([data-bottom-actions])_&]:top-2 max-md:[body:has([data-bottom-actions])_&]:bottom-auto"
    >
      {toasts.useValue().map((item) => (
        <ToastCard key={item.id} {...item} />
      ))}
    </section>
  );
}

function ToastCard({ id, message, undo, action }: Toast) {
  const t = useUiText();
  const explain = useProblemText();
  const [held, setHeld] = useState(false);
  const failed = message instanceof Error;
  useEffect(() => {
    if (held || action) return;
    const timer = setTimeout(() => dismiss(id), undo || failed ? 12_000 : 4000);
    return () => clearTimeout(timer);
  }, [id, held, undo, action, failed]);
  const button = action ?? (undo && { label: t.undo, run: undo });
  const press = () => {
    dismiss(id);
    Promise.resolve(button?.run()).catch((error: Error) => toast(error));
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
      {button && (
        <Button size="sm" onClick={press}>
          {button.label}
        </Button>
      )}
      <IconButton icon={X} label={t.close} onClick={() => dismiss(id)} />
    </div>
  );
}
