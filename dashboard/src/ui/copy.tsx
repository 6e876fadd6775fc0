import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton, type ButtonProps } from "./button";
import { Input } from "./field";
import { useUiText } from "./text";
import { toast } from "./toast";

/** Puts text on the clipboard, and reports whether the browser allowed it. */
export async function copyText(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A dashboard on plain HTTP, as on an office network, has no navigator.clipboard.
    const supply = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}

/** Copies its text and shows a tick. Without children it is an icon, named by label. */
export function CopyButton({ text, label, children, ...rest }: ButtonProps & { text: string; label?: string }) {
  const t = useUiText();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = async () => ((await copyText(text)) ? setCopied(true) : toast(new Error(t.copyFailed)));
  const shared = { icon: copied ? Check : Copy, onClick: () => void copy(), ...rest };
  if (children) return <Button {...shared}>{copied ? t.copied : children}</Button>;
  return <IconButton label={copied ? t.copied : (label ?? t.copy)} {...shared} />;
}

/** A value to pass on, such as a key or an invitation, with its copy button. Put it in a Field. */
export function CopyInput({ value }: { value: string }) {
  const t = useUiText();
  return (
    <div className="flex gap-2">
      <Input readOnly value={value} onFocus={(event) => event.target.select()} className="font-mono sm:text-[13px]" />
      <CopyButton text={value}>{t.copy}</CopyButton>
    </div>
  );
}
