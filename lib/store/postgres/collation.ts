import { DataTypeNode, OperationNodeTransformer, RawNode } from "kysely";
import type { ColumnDefinitionNode, KyselyPlugin } from "kysely";

class BytewiseColumns extends OperationNodeTransformer {
  protected override transformColumnDefinition(node: ColumnDefinitionNode): ColumnDefinitionNode {
    const isText = DataTypeNode.is(node.dataType) && node.dataType.dataType === "text";
    return isText ? { ...node, dataType: RawNode.createWithSql('text collate "C"') } : node;
  }
}

/** For migrations. Text then sorts as in SQLite, whatever the database's locale: most ignore the spaces in a sort key. */
export const BYTEWISE: KyselyPlugin = {
  transformQuery: ({ node }) => new BytewiseColumns().transformNode(node),
  transformResult: ({ result }) => Promise.resolve(result),
};
