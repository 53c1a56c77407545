import type { Fight, FightWriter } from "../api/contract";
import { nameOfWriter } from "../api/name-of-writer";
import { isPerson, roleOf } from "../kinds/managers";
import { listOf } from "../plan/wording";
import { isDriftgate, isUnknown } from "./writer";

/** What most likely ends this fight. */
export function cureOf({ type, writers, fields }: Pick<Fight, "type" | "writers" | "fields">): Fight["cure"] {
  const others = writers.filter((writer) => !isDriftgate(writer));
  const names = listOf(others.map(nameOfWriter));
  if (type === "no-op") {
    const cause = `${names} probably compares what it wants with the live object, which the API server has filled with defaults, and so always finds a difference.`;
    return { kind: "compare-properly", message: `${cause} It should write only when a field that it sets differs.` };
  }

  const paths = listOf(fields.map(({ path }) => path));
  const them = fields.length === 1 ? "it" : "them";
  const deployer = others.find((writer) => roleIn(writer) === "ours");
  if (others.length === writers.length) {
    const message = deployer
      ? `Take ${paths} out of the manifest that ${nameOfWriter(deployer)} deploys, or have that tool ignore ${them}.`
      : `${names} each take ${paths} for their own. Set both to want the same, or have one of them leave ${them} alone.`;
    return { kind: "one-writer", message };
  }

  if (deployer) {
    const message = `${nameOfWriter(deployer)} deploys this object too, from a manifest that differs. Deploy it with one tool only, or make the two manifests agree.`;
    return { kind: "one-writer", message };
  }
  const ownValues = fields.flatMap(({ sides }) => sides.filter(({ writer }) => isDriftgate(writer)));
  const keep = `keep the cluster's value with an ignore rule`;
  const leave = (message: string): Fight["cure"] => ({ kind: "leave-field", message });
  if (ownValues.every(({ value }) => value === null))
    return leave(`Driftgate removes what ${names} adds. Add ${paths} to the manifest, or ${keep}.`);
  if (others.every((writer) => isPerson(writer.manager ?? "", roleIn(writer) ?? "hand")))
    return leave(
      `Someone keeps changing this by hand, and may have a reason. Put their value in the manifest, or ${keep}.`,
    );
  const cause = others.every(isUnknown)
    ? `Something keeps removing ${paths}, and a gate on this kind would name it.`
    : fields.every(({ path }) => path === "spec.replicas")
      ? `${names} scales this object, and the manifest sets spec.replicas too.`
      : `${names} manages ${paths}, and the manifest sets ${them} too.`;
  return leave(`${cause} Remove ${them} from the manifest, or ${keep}.`);
}

function roleIn({ manager }: FightWriter): ReturnType<typeof roleOf> {
  return roleOf({ manager: manager ?? "", operation: "Update", subresource: "" }, []);
}
