/**
 * The server makes a repeated form harmless, but a browser shows only the second reply, and the first may be the one
 * that holds a new key. The pages work without this.
 */
export const ignoreDoubleClick = `
let last = {};
addEventListener('submit', (event) => {
  if (event.target === last.form && event.timeStamp - last.at < 1500) event.preventDefault();
  else last = { form: event.target, at: event.timeStamp };
});
`;
