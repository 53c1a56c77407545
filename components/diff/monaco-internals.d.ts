// Monaco ships these modules without types. Only what planned-diff.ts uses is declared.

declare module "monaco-editor/editor/common/core/ranges/lineRange" {
  export const LineRange: new (start: number, endExclusive: number) => object;
}

declare module "monaco-editor/editor/standalone/browser/standaloneServices" {
  export const StandaloneServices: { initialize(overrides: Record<string, unknown>): unknown };
}
