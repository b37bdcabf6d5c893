// Highlights and indents a caller.

import { StreamLanguage } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";

/** One mode serves both languages, so that switching keeps the editor and its history. It offers no completions. */
export const cAndCpp = StreamLanguage.define({ ...cpp, languageData: { ...cpp.languageData, autocomplete: [] } });
