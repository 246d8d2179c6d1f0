import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

// Node 20's own limit. Node 24 goes on to 128 MiB, and is little faster for it.
const youngHeapBytes = 32 * 1024 * 1024;

/** Its limit can be set only on Node's command line, but its rate of growth can be changed at any time. */
function limitYoungHeap(): void {
  let wasFull = false;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
    const isFull = (young?.space_size ?? 0) >= youngHeapBytes;
    if (isFull !== wasFull) setFlagsFromString(`--semi-space-growth-factor=${isFull ? 1 : 2}`);
    wasFull = isFull;
  }).observe({ entryTypes: ['gc'] });
}

export function tuneHeap(): void {
  // On a large machine V8 lets its heap reach four times what is in use, which a flood would turn into 500 MB.
  setFlagsFromString('--heap-growing-percent=25');
  // A batch outlives a collection now and then. V8 may take its objects for long-lived, and make all later ones so.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Each young collection copies every request under way, so it should wait until the space is nearly full.
  setFlagsFromString('--minor-gc-task-trigger=96');
  limitYoungHeap();
}
