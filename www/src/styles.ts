// Lets CodeMirror style itself under a Content-Security-Policy that forbids <style> elements.

import { StyleModule } from "style-mod";

/** Redirects CodeMirror's rules into a constructed stylesheet, in a layer that the page's own rules override. */
export function adoptEditorStyles(): void {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  const mounted = new Set<StyleModule>();
  StyleModule.mount = (_root, added) => {
    const modules = [added].flat();
    if (modules.every((module) => mounted.has(module))) return;
    // Later modules take precedence, so known ones move to where this editor wants them.
    for (const module of modules) {
      mounted.delete(module);
      mounted.add(module);
    }
    sheet.replaceSync(`@layer codemirror { ${[...mounted].map((module) => module.getRules()).join("\n")} }`);
  };
}
