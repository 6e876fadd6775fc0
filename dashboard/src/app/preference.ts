import { useSyncExternalStore } from "react";

/** A value outside React that components can follow. */
export function observable<T>(initial: T) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const set = (next: T) => {
    value = next;
    listeners.forEach((listener) => listener());
  };
  const useValue = () => useSyncExternalStore(subscribe, get);
  return { get, set, subscribe, useValue };
}

/** A choice that this browser remembers. Other open tabs keep theirs. */
export function preference<T extends string>(name: string, fallback: T, allowed?: readonly T[]) {
  const key = `hoptrail.${name}`;
  // Unit tests have no storage.
  const storage = globalThis.localStorage as Storage | undefined;
  const saved = storage?.getItem(key) as T | null | undefined;
  const choice = observable<T>(saved != null && (allowed?.includes(saved) ?? true) ? saved : fallback);
  choice.subscribe(() => storage?.setItem(key, choice.get()));
  return choice;
}

/** A choice that each tab keeps for itself, also over a reload. A new tab starts with the one made last in any tab. */
export function tabPreference(name: string) {
  const key = `hoptrail.${name}`;
  // Unit tests have no storage.
  const storage = globalThis.sessionStorage as Storage | undefined;
  const last = preference<string>(name, "");
  const choice = observable(storage?.getItem(key) ?? last.get());
  storage?.setItem(key, choice.get());
  choice.subscribe(() => {
    storage?.setItem(key, choice.get());
    last.set(choice.get());
  });
  return choice;
}
