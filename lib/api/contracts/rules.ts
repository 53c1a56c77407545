import * as contract from "../../model/records";
import { byName, type Section } from "./operation";

/** A source's rules. */
export const RULES = {
  "GET /sources/{name}/rules": {
    id: "getRules",
    role: "viewer",
    summary: "Get all of a source's rules, to edit them",
    params: byName,
    response: contract.sourceRulesSchema,
  },
  "PUT /sources/{name}/rules": {
    id: "editRules",
    role: "admin",
    summary: "Replace a source's rules, unless they have changed since `version`, and plan again",
    params: byName,
    body: contract.rulesEditSchema,
    response: contract.sourceRulesSchema,
  },
  "POST /sources/{name}/rules": {
    id: "addRule",
    role: "approver",
    summary: "Add a rule in the caller's name, and plan again",
    params: byName,
    body: contract.newRuleSchema,
    response: contract.sourceRulesSchema,
  },
  "POST /sources/{name}/rules/preview": {
    id: "previewRule",
    role: "approver",
    summary: "Make the rule that would keep a field as it is, and list all that it would silence",
    params: byName,
    body: contract.keepSchema,
    response: contract.rulePreviewSchema,
  },
} as const satisfies Section;
