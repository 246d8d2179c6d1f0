// A fixed list, matched whole. A model or a substring match would take "yes, but only the first" for a yes.
const plainYeses = new Set([
  'yes',
  'yes please',
  'yes, please',
  'yep',
  'yeah',
  'ok',
  'okay',
  'sure',
  'sounds good',
  'looks good',
  'go ahead',
  'yes go ahead',
  'yes, go ahead',
  'do it',
  'please do',
  'proceed',
  'approve',
  'approved',
  'confirm',
  'confirmed',
]);

const launchPhrase = 'confirm launch';

export type ReplyMeaning = 'plain_yes' | 'confirm_launch' | 'other';

/** A closing full stop or exclamation marks are dropped. A question mark or an ellipsis is doubt, and stays. */
export function meaningOf(reply: string): ReplyMeaning {
  const words = reply
    .trim()
    .split(/\s+/)
    .join(' ')
    .toLowerCase()
    .replace(/ ?(?:\.|!{1,10})$/, '');
  if (words === launchPhrase) return 'confirm_launch';
  return plainYeses.has(words) ? 'plain_yes' : 'other';
}
