import type { ReactNode } from "react";
import { Input } from "./input";

interface Props {
  name: string;
  typed: string;
  onChange: (typed: string) => void;
}

export function TypeToConfirm({ name, typed, onChange }: Props): ReactNode {
  return (
    <label>
      <span>
        Type <strong>{name}</strong> to confirm
      </span>
      <Input
        name="confirm"
        autoCapitalize="none"
        spellCheck={false}
        value={typed}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}
