/** A table that is looked up by a manifest's words. It inherits nothing, so a kind named `constructor` has no row. */
export function table<Row>(rows: Record<string, Row>): Readonly<Record<string, Row>> {
  return Object.assign(Object.create(null) as Record<string, Row>, rows);
}
