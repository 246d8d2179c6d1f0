// Unicode does not take these apart into a plain letter and a mark.
const plainLetters: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const unplain = new RegExp(`[${Object.keys(plainLetters).join('')}]`, 'g');

/** Text without letter case or accents. It is made here because the two databases fold differently, if at all. */
export function foldText(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(unplain, (letter) => plainLetters[letter] as string)
    .normalize('NFC');
}
