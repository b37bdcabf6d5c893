// Builds the page's WebAssembly. Trunk's own recipe makes one module, and this one makes a main module and the
// parts that load on demand (see frontend/src/lazy.rs).

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";

const WORK = "generated/wasm";
const SPLITTER = "../frontend/splitter/src/main.rs";
const TARGET = "wasm32-unknown-unknown";
/** Sorting by name puts the instances of one generic side by side, where they compress well. */
const OPTIMISE = ["-Oz", "--converge", "--reorder-functions-by-name", "--strip-producers", "--strip-debug"];

export interface Wasm {
  /** The script that wasm-bindgen wrote, which starts the main module. */
  glue: string;
  /** The main module's name in the folder of assets. */
  main: string;
}

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });
}

/** The splitter follows relocations to find what only one part uses. */
function compile(): string {
  const build = ["rustc", "--locked", "-p", "mlirplay-frontend", "--bin", "mlirplay-frontend", "--target", TARGET];
  run("cargo", ...build, "--profile=page", "--features=split", "--", "-Clink-arg=--emit-relocs");
  const metadata = run("cargo", "metadata", "--format-version=1", "--no-deps");
  return `${(JSON.parse(metadata) as { target_directory: string }).target_directory}/${TARGET}/page/mlirplay-frontend.wasm`;
}

function splitAndOptimise(whole: string): void {
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(WORK, { recursive: true });
  run("cargo", "run", "--locked", "--quiet", "--profile=splitter", "-p", "mlirplay-splitter", "--", whole, WORK);
  for (const name of modules()) {
    // It warns of each name section that it is about to strip. What it says of a failure is in the exception.
    execFileSync("wasm-opt", [...OPTIMISE, `${WORK}/${name}`, "-o", `${WORK}/${name}`], { stdio: "pipe" });
  }
  writeFileSync(`${WORK}/parts.js`, hashed(readFileSync(`${WORK}/parts.js`, "utf8")));
}

function modules(): string[] {
  return readdirSync(WORK).filter((name) => name.endsWith(".wasm") && name !== "page.wasm");
}

function hashOf(files: (string | URL)[]): string {
  return files.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256")).digest("hex");
}

/** Puts a hash into the names of modules. A part fits only the main module that it was cut from, so all share one. */
function hashed(text: string): string {
  const hash = hashOf(modules().map((name) => `${WORK}/${name}`));
  return text.replace(/\.wasm\b/g, `-${hash.slice(0, 16)}.wasm`);
}

export function buildWasm(assets: string): Wasm {
  const whole = compile();
  // Optimising takes most of a minute, which a change of CSS or TypeScript need not wait for.
  const [inputs, stamp] = [hashOf([whole, SPLITTER, new URL(import.meta.url)]), `${WORK}/inputs`];
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== inputs) {
    splitAndOptimise(whole);
    writeFileSync(stamp, inputs);
  }
  mkdirSync(assets, { recursive: true });
  for (const name of modules()) copyFileSync(`${WORK}/${name}`, `${assets}/${hashed(name)}`);
  return { glue: `./${WORK}/page.js`, main: hashed("page_bg.wasm") };
}
