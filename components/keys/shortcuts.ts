export interface Shortcut {
  /** Alternatives, as `KeyboardEvent.key` spells them. A space parts the two steps of a sequence: `g i`. */
  keys: string[];
  label: string;
  run: () => void;
  /** Whether holding the key runs it again. Right for moving, never for deciding. */
  repeats?: boolean;
}

export interface ShortcutGroup {
  title: string;
  shortcuts: Shortcut[];
}

const TYPING = ":is(input, textarea, select, [role=textbox]):not([type=checkbox], [type=radio], [readonly])";
const SEQUENCE_MS = 1500;

const readers = new Set<() => ShortcutGroup>();
let begun: { key: string; at: number } | undefined;

/** Puts a group in force until the returned function is called. It is read afresh at each key. */
export function register(read: () => ShortcutGroup): () => void {
  readers.add(read);
  document.addEventListener("keydown", onKeyDown);
  return () => {
    readers.delete(read);
    if (readers.size === 0) document.removeEventListener("keydown", onKeyDown);
  };
}

export function groupsInForce(): ShortcutGroup[] {
  const byTitle = new Map<string, Shortcut[]>();
  for (const read of readers) {
    const { title, shortcuts } = read();
    if (shortcuts.length > 0) byTitle.set(title, [...(byTitle.get(title) ?? []), ...shortcuts]);
  }
  return [...byTitle].map(([title, shortcuts]) => ({ title, shortcuts }));
}

function onKeyDown(event: KeyboardEvent): void {
  const first = begun && event.timeStamp - begun.at < SEQUENCE_MS ? begun.key : undefined;
  begun = undefined;
  if (!isForThePage(event)) return;

  // A mistyped sequence does nothing: its second key alone might approve something.
  const pressed = first ? `${first} ${event.key}` : event.key;
  const shortcuts = groupsInForce().flatMap((group) => group.shortcuts);
  const shortcut = shortcuts.find(({ keys }) => keys.includes(pressed));
  if (shortcut) {
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.run();
  } else if (shortcuts.some(({ keys }) => keys.some((key) => key.startsWith(`${pressed} `)))) {
    begun = { key: pressed, at: event.timeStamp };
  }
}

function isForThePage(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return false;
  if (event.target instanceof Element && event.target.closest(TYPING)) return false;
  return document.querySelector("dialog[open]") === null;
}
