import { Search } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { useJumpText } from "./jump-text";

const Palette = lazy(() => import("./palette"));

const shortcut = navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K";

/** Opens the command palette, by a button or with Ctrl+K or ⌘K. */
export function Jump() {
  const t = useJumpText();
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const openOnShortcut = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      // Leaving the page from inside a dialog would lose what was typed there.
      if (!document.querySelector("[role=dialog]")) setOpen(true);
    };
    document.addEventListener("keydown", openOnShortcut);
    return () => document.removeEventListener("keydown", openOnShortcut);
  }, []);
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-9 shrink-0 items-center gap-2.5 rounded-lg px-3 text-muted hover:bg-ink/5 hover:text-ink max-md:ml-auto"
      >
        <Search />
        <span className="max-md:sr-only">{t.jump}</span>
        <kbd aria-hidden className="ml-auto font-sans text-xs max-md:hidden">
          {shortcut}
        </kbd>
      </button>
      <Suspense>{open && <Palette onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
