import { Check, Copy, type LucideIcon } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "./button";

interface Props {
  label: string;
  icon?: LucideIcon;
  textOf: () => string;
}

export function CopyButton({ label, icon: Icon = Copy, textOf }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    const text = textOf();
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP, loopback aside. A prompt holds one line.
      if (text.includes("\n"))
        alert("This browser refused to copy it. Download it, or select it and copy it yourself.");
      else prompt("Copy this", text);
    }
  }

  return (
    <Button variant="quiet" aria-live="polite" onClick={() => void copy()}>
      {copied ? <Check /> : <Icon />}
      {copied ? "Copied" : label}
    </Button>
  );
}
