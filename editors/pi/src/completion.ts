// Completes `#id` to a work item and `@sprint` to one of the team's sprints.

import type { AutocompleteItem, AutocompleteProvider } from "@earendil-works/pi-tui";
import { call } from "./daemon.ts";

interface Suggestion {
  label: string;
  detail: string;
  text: string;
}

export function completion(directory: string, others: AutocompleteProvider): AutocompleteProvider {
  return {
    triggerCharacters: others.triggerCharacters,
    async getSuggestions(lines, row, column, options) {
      const before = lines[row]?.slice(0, column) ?? "";
      const [, prefix] = /(?:^|[\s(])(#[^\s#]*|@sprint\d*)$/i.exec(before) ?? [];
      if (prefix === undefined) return others.getSuggestions(lines, row, column, options);
      // Typing must not be interrupted. A tool call says what is wrong.
      const [ours, theirs] = await Promise.all([
        suggestions(directory, prefix).catch((): AutocompleteItem[] => []),
        others.getSuggestions(lines, row, column, options),
      ]);
      if (ours.length === 0) return theirs;
      const files = theirs?.prefix === prefix ? theirs.items : [];
      return { prefix, items: [...ours, ...files] };
    },
    applyCompletion: (...given) => others.applyCompletion(...given),
    shouldTriggerFileCompletion: (...given) =>
      others.shouldTriggerFileCompletion?.(...given) ?? true,
  };
}

async function suggestions(directory: string, typed: string): Promise<AutocompleteItem[]> {
  const asked = { typed, anywhere: true };
  const found = await call<Suggestion[]>("editor.complete", asked, { directory, caller: "script" });
  return found.map(({ label, detail, text }) => ({ value: text, label, description: detail }));
}
