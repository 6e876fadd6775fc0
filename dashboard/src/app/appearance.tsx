import { Languages } from "lucide-react";
import type { ReactNode } from "react";
import { language } from "@/i18n/language";
import { IconButton } from "@/ui/button";
import { Logo } from "@/ui/logo";
import { Menu, MenuChoice, MenuSeparator } from "@/ui/menu";
import { useTitle } from "@/ui/page";
import { useShellText } from "./text";
import { theme, themes } from "./theme";

const languageNames = [
  { value: "en", label: "English" },
  { value: "zh", label: "简体中文" },
] as const;

/** The menu items for theme and language. */
export function AppearanceItems() {
  const t = useShellText();
  const options = themes.map((value) => ({ value, label: t.themes[value] }));
  return (
    <>
      <MenuChoice label={t.theme} value={theme.useValue()} options={options} onChange={theme.set} />
      <MenuSeparator />
      <MenuChoice label={t.language} value={language.useValue()} options={languageNames} onChange={language.set} />
    </>
  );
}

/** The top bar of a page outside the shell. A mark takes the place of Hoptrail's logo. */
export function PublicHeader({ mark, children }: { mark?: ReactNode; children?: ReactNode }) {
  const t = useShellText();
  return (
    <header className="flex h-14 shrink-0 items-center gap-3 px-4 md:px-6">
      {mark ?? <Logo />}
      <div className="flex min-w-0 grow items-center gap-3">{children}</div>
      <Menu trigger={<IconButton icon={Languages} label={t.appearance} />}>
        <AppearanceItems />
      </Menu>
    </header>
  );
}

/** A page outside the shell that holds one small form: sign-in, set-up, an invitation. */
export function EntryPage(props: { title: string; description?: ReactNode; children?: ReactNode }) {
  useTitle(props.title);
  return (
    <div className="flex min-h-dvh flex-col bg-radial-[70%_45%_at_50%_0%] from-accent-soft to-transparent">
      <PublicHeader />
      <main className="m-auto w-full max-w-md px-4 pt-4 pb-20">
        <div className="rounded-2xl border bg-surface p-6 shadow-xl shadow-black/4 sm:p-8">
          <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{props.title}</h1>
          {props.description && <p className="mt-1.5 wrap-anywhere text-muted">{props.description}</p>}
          <div className="mt-6 flex flex-col gap-4 empty:hidden">{props.children}</div>
        </div>
      </main>
    </div>
  );
}
