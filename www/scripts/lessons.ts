// Turns each folder of lessons/ into one JSON file, which the page fetches when the lesson is opened.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { StreamLanguage } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { Marked, type MarkedToken, type Token } from "marked";
import { mlir } from "../src/mlir/language";

/** As `frontend/src/lessons/content.rs` reads it. */
type Block =
  | { text: string }
  | { step: Step }
  | { exercise: { step: Step; solution: string } };

interface Step {
  name: string;
  label: string;
  file: string;
  caller: string | undefined;
}

const markdown = new Marked({
  renderer: {
    code: ({ text, lang }) => (lang === "boxes" ? boxes(text) : `<pre tabindex="0">${highlighted(text, lang)}</pre>`),
    link: ({ href, text }) => `<a href="${escaped(href)}" target="_blank" rel="noreferrer">${escaped(text)}</a>`,
  },
});

export function writeLessons(out: string): void {
  mkdirSync(out, { recursive: true });
  const contents = readdirSync("lessons")
    .sort()
    .map((folder) => {
      const slug = folder.replace(/^\d+-/, "");
      const { title, summary, blocks } = lesson((name) => readFileSync(`lessons/${folder}/${name}`, "utf8"));
      writeFileSync(`${out}/${slug}.json`, JSON.stringify(blocks));
      return { slug, title, summary };
    });
  writeFileSync(`${out}/index.json`, JSON.stringify(contents));
}

/** A lesson opens with its title and a paragraph that sums it up. */
function lesson(read: (name: string) => string) {
  const tokens = markdown.lexer(read("lesson.md")).filter(({ type }) => type !== "space") as MarkedToken[];
  const [heading, summary, ...body] = tokens;
  if (heading?.type !== "heading" || summary?.type !== "paragraph") {
    throw new Error("a lesson.md does not open with a title and a summary");
  }
  return { title: heading.text, summary: summary.text, blocks: body.map((token) => block(token, read)) };
}

/** A paragraph that is nothing but a link to a snippet becomes a button that runs it. */
function block(token: Token, read: (name: string) => string): Block {
  const [, label, name] = /^\[(.+)\]\(([\w-]+\.mlir)\)$/.exec(token.raw.trim()) ?? [];
  if (label === undefined || name === undefined) return { text: markdown.parser([token]) };
  const file = read(name);
  const [, callerName] = /^\/\/ caller: @(.+)$/m.exec(file) ?? [];
  const step = { name, label, file, caller: callerName && read(callerName) };
  if (name !== "exercise.mlir") return { step };
  const language = step.caller === undefined ? "mlir" : "c";
  const given = step.caller ?? file.slice(file.indexOf("\n\n") + 2);
  return { exercise: { step, solution: changes(given, read(`solution.${language}`), language) } };
}

/** The lines that the solution removes from the exercise, and those that it adds. */
function changes(exercise: string, solution: string, language: string): string {
  const before = exercise.split("\n");
  const after = solution.split("\n");
  const marked = (tag: string, lines: string[], others: string[]) =>
    lines.filter((line) => !others.includes(line)).map((line) => `<${tag}>${highlighted(line.trim(), language)}</${tag}>`);
  return `<pre>${[...marked("del", before, after), ...marked("ins", after, before)].join("")}</pre>`;
}

/** Each line is `caption: box | *emphasised box*`. */
function boxes(text: string): string {
  const box = (label: string) => (label.startsWith("*") ? `<b>${label.slice(1, -1)}</b>` : `<span>${label}</span>`);
  const figure = (line: string) => {
    const [caption = "", labels = ""] = escaped(line).split(": ");
    const row = labels.split(" | ").map(box).join("");
    return `<figure class="boxes"><figcaption>${caption}</figcaption><div>${row}</div></figure>`;
  };
  return text.split("\n").map(figure).join("");
}

function highlighted(code: string, language: string | undefined): string {
  const { parser } = language === "mlir" ? mlir : StreamLanguage.define(c);
  let html = "";
  const put = (text: string, classes: string) => (html += `<span class="${classes}">${escaped(text)}</span>`);
  highlightCode(code, parser.parse(code), classHighlighter, put, () => (html += "\n"));
  return html;
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}
