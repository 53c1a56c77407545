import {
  AliasNode,
  IdentifierNode,
  OperationNodeTransformer,
  sql,
  TableNode,
  type FromNode,
  type JoinNode,
  type KyselyPlugin,
  type OperationNode,
  type QueryId,
  type RawBuilder,
} from "kysely";
import { mayEverywhere } from "../model/may";
import type { Grant } from "../model/records";
import type { Reader } from "./store";

type Condition = RawBuilder<unknown>;

/**
 * A reader whose every SELECT finds only the rows that these grants may view, so that what is forbidden is missing.
 * Each table is replaced by its visible rows, which holds for joins and subqueries too.
 */
export function withinScope<R extends Reader>(reader: R, grants: Grant[]): R {
  if (mayEverywhere({ grants }, "viewer")) return reader;
  const transformer = new VisibleRows(conditionsOf(grants));
  const plugin: KyselyPlugin = {
    // Kysely also offers each subquery as it is built, so `VisibleRows` has to leave its own work alone.
    transformQuery: ({ node }) => transformer.transformNode(node),
    transformResult: ({ result }) => Promise.resolve(result),
  };
  return { ...reader, db: reader.db.withPlugin(plugin), grants };
}

/** By table, as a condition on the row `it`. */
function conditionsOf(grants: Grant[]): Map<string, Condition> {
  const anyGrant = (covers: (grant: Grant) => Condition[]): Condition =>
    sql`(${sql.join([sql`1 = 0`, ...grants.map((grant) => sql`(${sql.join(covers(grant), sql` and `)})`)], sql` or `)})`;

  const object = (row: string): Condition =>
    anyGrant(({ clusters, namespaces, sources }) => [
      among(`${row}.cluster`, clusters),
      among(`${row}.namespace`, namespaces),
      among(`${row}.source`, sources),
    ]);
  const source = (row: string): Condition =>
    anyGrant(({ clusters, namespaces, sources }) => [
      among(`${row}.cluster`, clusters),
      sources || !namespaces
        ? among(`${row}.name`, sources)
        : sql`(${among(`${row}.namespace`, namespaces)} or exists (select 1 from objects as o
            where o.source = ${sql.ref(`${row}.name`)} and ${among("o.namespace", namespaces)}))`,
    ]);
  const revision = (row: string): Condition => sql`(
    ${anyGrant(({ clusters, namespaces, sources }) =>
      namespaces ? [sql`1 = 0`] : [among(`${row}.cluster`, clusters), among(`${row}.source`, sources)],
    )}
    or exists (select 1 from sources as s
      where s.name = ${sql.ref(`${row}.source`)} and s.cluster = ${sql.ref(`${row}.cluster`)} and ${source("s")}))`;
  const ofReconciliation = sql`exists (select 1 from reconciliations as r
    where r.id = it.reconciliation_id and ${object("r")})`;
  const ofDrift = sql`exists (select 1 from drifts as f where f.id = it.drift_id and ${object("f")})`;
  // An entry has no cluster of its own, and a source may have moved, or have the name of one that was deleted.
  const onClusters = (clusters: string[]): Condition => sql`
    exists (select 1 from sources as s where s.name = it.source and ${among("s.cluster", clusters)})
    and not exists (select 1 from revisions as v where v.id = it.revision_id and not ${among("v.cluster", clusters)})
    and not exists (select 1 from history as d where d.type = 'source-deleted' and d.source = it.source and d.id >= it.id)`;
  // What happens to a source as a whole may name any of its objects.
  const ofWholeSource = anyGrant(({ clusters, namespaces, sources }) => [
    namespaces ? sql`1 = 0` : among("it.source", sources),
    clusters ? onClusters(clusters) : sql`1 = 1`,
  ]);
  const ofRevision = sql`exists (select 1 from revisions as v where v.id = it.revision_id and ${revision("v")})`;

  return new Map([
    ["objects", object("it")],
    ["reconciliations", object("it")],
    ["fights", object("it")],
    ["drifts", object("it")],
    ["sources", source("it")],
    ["revisions", revision("it")],
    [
      "history",
      sql`${ofReconciliation} or ${ofDrift} or (coalesce(it.reconciliation_id, it.drift_id) is null and ${ofWholeSource})`,
    ],
    ["shares", sql`${ofReconciliation} or ${ofRevision}`],
  ]);
}

function among(column: string, names: string[] | undefined): Condition {
  return names ? sql`${sql.ref(column)} in (${sql.join(names)})` : sql`1 = 1`;
}

class VisibleRows extends OperationNodeTransformer {
  constructor(private readonly conditions: Map<string, Condition>) {
    super();
  }

  protected override transformFrom(node: FromNode, queryId?: QueryId): FromNode {
    const from = super.transformFrom(node, queryId);
    return { ...from, froms: from.froms.map((table) => this.#visible(table)) };
  }

  protected override transformJoin(node: JoinNode, queryId?: QueryId): JoinNode {
    const join = super.transformJoin(node, queryId);
    return { ...join, table: this.#visible(join.table) };
  }

  #visible(node: OperationNode): OperationNode {
    const table = AliasNode.is(node) ? node.node : node;
    if (!TableNode.is(table)) return node;
    const { name } = table.table.identifier;
    const condition = this.conditions.get(name);
    if (!condition) return node;
    const rows = sql`(select * from ${sql.table(name)} as it where ${condition})`;
    return AliasNode.create(rows.toOperationNode(), AliasNode.is(node) ? node.alias : IdentifierNode.create(name));
  }
}
