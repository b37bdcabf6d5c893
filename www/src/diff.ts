// The part of the merge package that listings load on demand. Naming it here lets the bundler drop the rest.

export { unifiedMergeView } from "@codemirror/merge";
