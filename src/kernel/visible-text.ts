// Controls, line breaks, direction overrides and zero-width characters can fake a total or hide a value.
const unseen = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
// Emoji, Persian and Indic text need a joiner or a variation selector straight after a non-Latin character.
const shapers = '\u200c\u200d\ufe0f';
const shapeable = /(?:\p{Extended_Pictographic}\p{Emoji_Modifier}?\ufe0f?|(?!\p{sc=Latin})[\p{L}\p{Mc}\p{Mn}])$/u;
const named: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Someone else's text on one line, with each character that a reader could not see spelt out. */
export function visibleText(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(unseen, (character: string, at: number) => {
    if (shapers.includes(character) && shapeable.test(text.slice(Math.max(0, at - 4), at))) return character;
    return named[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
  });
}

export function shorten(text: string, characters: number): string {
  return text.length <= characters ? text : `${text.slice(0, characters - 1).toWellFormed()}…`;
}

/** A Markdown code span: the one place where neither markup nor a bare URL comes alive. */
export function markdownCode(text: string): string {
  const visible = visibleText(text);
  let longestRun = 0;
  if (visible.includes('`')) for (const [run] of visible.matchAll(/`+/g)) longestRun = Math.max(longestRun, run.length);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 || visible === '' || visible.startsWith(' ') ? ' ' : '';
  return `${fence}${padding}${visible}${padding}${fence}`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
