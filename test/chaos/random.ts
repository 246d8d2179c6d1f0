import { hash } from 'node:crypto';

/** Each name gets its own stream from the seed, so one client's choices do not depend on another's timing. */
export function randomStream(seed: number, name: string) {
  let draws = 0;
  const fraction = () => Number.parseInt(hash('sha1', `${seed} ${name} ${draws++}`).slice(0, 12), 16) / 2 ** 48;
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    chance: (probability: number) => fraction() < probability,
    pick: <Item>(items: Item[]) => items[between(0, items.length - 1)],
    shuffled: <Item>(items: Item[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}

export type Random = ReturnType<typeof randomStream>;
