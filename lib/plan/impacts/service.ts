import { entriesAt, textAt, type Json } from "../../manifest/json";
import { keyText } from "../item-step";
import type { Impact } from "../plan";
import { writtenAround, type Change } from "./change";

export function serviceImpacts(change: Change): Impact[] {
  const { kind, verdict, before, after } = change;
  if (kind !== "Service" || !before) return [];
  const impact = (name: Impact["kind"], field: string, read: (service: Json) => string, subject: string): Impact[] => {
    const [from, to] = [read(before), read(after)];
    const message = `${subject} changes from ${from} to ${to}.`;
    return from === to ? [] : [{ kind: name, message, paths: writtenAround(change, "spec", field) }];
  };
  const addressOf = (service: Json): string => {
    if (typeOf(service) === "ExternalName") return textAt(service, "spec", "externalName") ?? "";
    const address = textAt(service, "spec", "clusterIP");
    const isNew = !address || (service === after && verdict === "update" && typeOf(before) === "ExternalName");
    return address === "None" ? "none (headless)" : isNew ? "a newly assigned one" : address;
  };
  return [
    ...impact("service-selector", "selector", selectorOf, "Traffic moves to other pods: the selector"),
    ...impact("service-type", "type", typeOf, "The Service's type"),
    ...impact("service-address", "clusterIP", addressOf, "The Service's address"),
  ];
}

function typeOf(service: Json): string {
  return textAt(service, "spec", "type") || "ClusterIP";
}

function selectorOf(service: Json): string {
  const terms = entriesAt(service, "spec", "selector").map(([key, value]) => `${key}=${keyText(value)}`);
  return terms.sort().join(",") || "none";
}
