// Extracts the documentation of ops and passes from the installed MLIR.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { Pass } from "../src/reference";

/** The folders of the dialects that can run on a CPU, or that steer the lowering. */
const DIALECTS = `Affine Arith Async Bufferization Complex ControlFlow Func Index LLVMIR Linalg MLProgram Math
  MemRef PDL Quant SCF Shape SparseTensor Tensor Tosa Transform UB Vector`.split(/\s+/);
const OTHER_HARDWARE = /NVVM|ROCDL|XeVM|VCIX/;
/** `mlir-opt` has passes for LLVM's own tests, and the playground provides only these of them. */
const PROVIDED_TEST_PASSES = ["test-lower-to-llvm", "test-transform-dialect-erase-schedule"];

function output(program: string, ...flags: string[]): string {
  return execFileSync(program, flags, { encoding: "utf8", maxBuffer: 1 << 28 });
}

function definitionFiles(include: string): string[] {
  const files = DIALECTS.flatMap((dialect) => {
    const folder = `${include}/mlir/Dialect/${dialect}`;
    return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`);
  });
  // These have no includes of their own, and other files pull them in.
  const fragments = /Tosa(Util|Shape)Ops/;
  const definitions = files.filter((file) => file.endsWith("Ops.td") && !fragments.test(file));
  return [`${include}/mlir/IR/BuiltinOps.td`, ...definitions.filter((file) => !OTHER_HARDWARE.test(file)).sort()];
}

function writeOps(prefix: string, folder: string): void {
  const summaries: Record<string, string> = {};
  const dialects: Record<string, Record<string, string>> = {};
  const include = `${prefix}/include`;
  for (const file of definitionFiles(include)) {
    const markdown = output(`${prefix}/bin/mlir-tblgen`, "-gen-op-doc", "-I", include, file);
    for (const section of markdown.split(/^### (?=`\w+\.[\w.]+` \()/m).slice(1)) {
      const [, name = "", dialect = "", body = ""] = /^`((\w+)\.[\w.]+)`.*\n+([^]*)/.exec(section) ?? [];
      const [summaryLine = "", summary = ""] = /^_([^]*?)_\n/.exec(body) ?? [];
      const [description = ""] = body.slice(summaryLine.length).split(/^(?:Traits:|Interfaces:|#### \w+:$)/m);
      summaries[name] = summary.replace(/\s+/g, " ").trim();
      (dialects[dialect] ??= {})[name] = description.trim();
    }
  }
  writeFileSync(`${folder}/ops.json`, JSON.stringify(summaries));
  for (const [dialect, descriptions] of Object.entries(dialects)) {
    writeFileSync(`${folder}/ops-${dialect}.json`, JSON.stringify(descriptions));
  }
}

function writePasses(prefix: string, folder: string): void {
  const help = output(`${prefix}/bin/mlir-opt`, "--help");
  const passes: Pass[] = [];
  for (const line of help.slice(help.indexOf("    Passes:")).split("\n")) {
    if (/^ {0,2}\S/.test(line)) break;
    const [, indent, name, summary = ""] = /^( {6}| {8})--([\w-]+)\S*\s+-\s*(.*)/.exec(line) ?? [];
    if (!name) continue;
    if (indent?.length === 6) passes.push({ name, summary, options: [] });
    else passes.at(-1)?.options.push({ name, summary });
  }
  const provided = passes.filter(({ name }) => !name.startsWith("test-") || PROVIDED_TEST_PASSES.includes(name));
  writeFileSync(`${folder}/passes.json`, JSON.stringify(provided));
}

/** The folder that holds the reference. It is made once for each version of MLIR and of this script. */
export function referenceFolder(): string {
  const key = createHash("sha256")
    .update(output("llvm-config-22", "--version"))
    .update(readFileSync(new URL(import.meta.url)))
    .digest("hex");
  const folder = `generated/reference-${key.slice(0, 12)}`;
  if (!existsSync(folder)) {
    const prefix = output("llvm-config-22", "--prefix").trim();
    const partial = `${folder}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true });
    writeOps(prefix, partial);
    writePasses(prefix, partial);
    renameSync(partial, folder);
  }
  return folder;
}
