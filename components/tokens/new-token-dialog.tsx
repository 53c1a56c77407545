import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { ShownOnce } from "@/components/share/shown-once";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { ADMIN_PERSON, LAPSE_DAYS, maySomewhere } from "@/lib/model/may";
import type { Role } from "@/lib/model/records";
import { whyNotManageAccess } from "@/lib/model/requirement";
import { titleOfFailure } from "../ui/failure";

const DAY = 24 * 60 * 60;
const ROLES: [Role, string, string][] = [
  ["viewer", "Viewer", "reads"],
  ["submitter", "Submitter", "pushes and previews"],
  ["approver", "Approver", "decides"],
  ["admin", "Admin", "does everything"],
];
const LIMITS = [
  ["clusters", "Clusters"],
  ["namespaces", "Namespaces"],
  ["sources", "Sources"],
] as const;

export function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const identity = useIdentity();
  const client = useQueryClient();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [days, setDays] = useState(30);
  const [owner, setOwner] = useState("me");
  const [limits, setLimits] = useState({ clusters: "", namespaces: "", sources: "" });
  const create = useMutation({
    mutationFn() {
      const lists = Object.fromEntries(LIMITS.map(([key]) => [key, limits[key].match(/[^\s,]+/g) ?? undefined]));
      return api("POST /tokens", {
        body: { name, role, ...lists, expiresInSeconds: days * DAY, pipeline: owner === "pipeline" },
      });
    },
    onSuccess: () => client.invalidateQueries({ queryKey: ["tokens"] }),
  });

  if (create.data) {
    return (
      <Dialog title={`The token ${create.data.name}`} closeLabel="Done" onClose={onClose} onSubmit={() => undefined}>
        <ShownOnce label="Token" secret={create.data.token} />
      </Dialog>
    );
  }
  return (
    <Dialog
      title="New token"
      onClose={onClose}
      onSubmit={() => create.mutate()}
      action={
        <Button type="submit" variant="primary" disabled={create.isPending}>
          Create token
        </Button>
      }
    >
      <label>
        Name
        <Input required maxLength={63} value={name} onChange={({ target }) => setName(target.value)} />
      </label>
      <label>
        Role
        <Select value={role} onChange={({ target }) => setRole(target.value as Role)}>
          {ROLES.map(([value, label, does]) => (
            <option key={value} value={value} disabled={!maySomewhere(identity, value)}>
              {label}: {maySomewhere(identity, value) ? does : "not a role of yours"}
            </option>
          ))}
        </Select>
      </label>
      {identity.person !== ADMIN_PERSON && (
        <label>
          Belongs to
          <Select value={owner} onChange={({ target }) => setOwner(target.value)}>
            <option value="me">You: lapses {LAPSE_DAYS} days after your last sign-in</option>
            <option value="pipeline" disabled={whyNotManageAccess(identity) !== null}>
              No person: {whyNotManageAccess(identity) === null ? "for a pipeline" : "needs an admin with no limit"}
            </option>
          </Select>
        </label>
      )}
      <label>
        Expires after
        <Select value={days} onChange={({ target }) => setDays(Number(target.value))}>
          {[7, 30, 90, 365].map((count) => (
            <option key={count} value={count}>
              {count} days
            </option>
          ))}
        </Select>
      </label>
      {LIMITS.map(([key, label]) => (
        <label key={key}>
          {label}
          <Input
            placeholder="All of yours, or names with commas"
            autoCapitalize="none"
            spellCheck={false}
            value={limits[key]}
            onChange={({ target }) => setLimits({ ...limits, [key]: target.value })}
          />
        </label>
      ))}
      {create.error && (
        <Notice tone="red" role="alert" title={titleOfFailure(create.error, "No token was made.")}>
          {create.error.message}
        </Notice>
      )}
    </Dialog>
  );
}
