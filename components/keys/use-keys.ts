import { useEffect, useEffectEvent } from "react";
import { register, type Shortcut } from "./shortcuts";

/**
 * Gives the page shortcuts for as long as the component is mounted, and lists them under `title` in the `?` overlay.
 * None fires while someone types or a dialog is open. Pass `false` in place of one that does not apply just now.
 */
export function useKeys(title: string, shortcuts: (Shortcut | false)[]): void {
  const read = useEffectEvent(() => ({ title, shortcuts: shortcuts.filter((shortcut) => shortcut !== false) }));
  useEffect(() => register(() => read()), []);
}
