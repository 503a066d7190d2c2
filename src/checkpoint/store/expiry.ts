// Keeps the store within its age and size, oldest out first.
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { writeAtomically } from "../../base/files.ts";
import { oldestLockTime } from "../../base/lock.ts";
import { dayFile } from "../../state/journal.ts";
import { DAY_MS, namesIn } from "../../state/layout.ts";
import type { Retention } from "../bounds.ts";
import { CLOCK_SLACK_MS } from "../disk.ts";
import { type Checkpoint, type Content, type Entry, type Hash, isSaved } from "../format.ts";
import { hashesInCopies } from "../rescue/copies.ts";
import { Calls } from "./calls.ts";
import type { Store, Timeline } from "./store.ts";

const SWEEP_LOCK: string = "sweep";
/** A sweep for size makes this much room, so that the next call does not need another. */
const FILL_AFTER_SWEEP: number = 0.8;
/** The ledger is read after every writing call, so it is added up once it has more lines than this. */
const MAX_LEDGER_LINES: number = 200;

/** The time of the last sweep, then the store's size, then each later addition: one number a line. */
function ledgerOf({ blobs }: Store): string {
  return `${blobs.folder}/ledger`;
}

function startLedger(store: Store, sweptAt: number, bytes: number): void {
  writeAtomically(ledgerOf(store), `${sweptAt}\n${bytes}\n`);
}

export function noteGrowth(store: Store): void {
  if (store.blobs.addedBytes === 0) return;
  const opening = existsSync(ledgerOf(store)) ? "" : `${Date.now()}\n`;
  appendFileSync(ledgerOf(store), `${opening}${store.blobs.addedBytes}\n`, { mode: 0o600 });
}

function hashesOf(contents: readonly (Content | undefined)[]): Hash[] {
  return contents.flatMap((content) => (isSaved(content) ? content.hash : []));
}

function hashesInEntry({ files, staged }: Entry): Hash[] {
  return hashesOf([
    ...files.flatMap(({ before, after }) => [before, after]),
    ...staged.flatMap(({ before, after }) => [before?.content, after?.content]),
  ]);
}

/** Some content, and the last time at which something needed it. */
interface Need {
  readonly time: number;
  readonly hashes: readonly Hash[];
}

/** A tree in which a call is running is in use now, however long ago it last changed. */
function lastUseOf({ location, time }: Checkpoint, busy: ReadonlySet<string>): number {
  return busy.has(location.root) ? Date.now() : time;
}

function needsOf(timeline: Timeline, busy: ReadonlySet<string>): Need[] {
  const checkpoint = timeline.latest();
  const needs = timeline.entries().map((entry): Need => ({ time: entry.time, hashes: hashesInEntry(entry) }));
  if (!checkpoint) return needs;
  const { files, staged, settings, packs } = checkpoint;
  const time = lastUseOf(checkpoint, busy);
  const current = hashesOf([...files, ...staged, ...settings].map(({ content }) => content));
  return [
    ...needs,
    { time, hashes: current },
    ...packs.map(({ hash, retired = time }) => ({ time: retired, hashes: [hash] })),
  ];
}

/** The earliest time from which on everything fits. The newest checkpoint stays, whatever its size. */
function horizonFor(needs: readonly Need[], sizeOf: (hash: Hash) => number, maxBytes: number): number {
  const counted = new Set<Hash>();
  const newestFirst = needs.toSorted((left, right) => right.time - left.time);
  const newest = newestFirst[0]?.time ?? 0;
  let bytes = 0;
  for (const { time, hashes } of newestFirst) {
    for (const hash of hashes) if (!counted.has(hash) && counted.add(hash)) bytes += sizeOf(hash);
    if (bytes > maxBytes) return Math.min(time + 1, newest);
  }
  return 0;
}

function trim(timeline: Timeline, horizon: number, busy: ReadonlySet<string>): void {
  timeline.locked(() => {
    const checkpoint = timeline.latest();
    // The history outlives a spoilt checkpoint, and can be undone once another has been taken.
    const lastUse = checkpoint ? lastUseOf(checkpoint, busy) : (timeline.entries().at(-1)?.time ?? 0);
    if (lastUse < horizon) return rmSync(timeline.folder, { recursive: true, force: true });
    for (const path of namesIn(timeline.folder).map((name) => `${timeline.folder}/${name}`)) {
      if (path.endsWith(".tmp") || (path.endsWith(".jsonl") && path < dayFile(timeline.folder, horizon))) rmSync(path);
    }
    const packs = checkpoint?.packs.filter(({ retired = horizon }) => retired >= horizon) ?? [];
    if (checkpoint && packs.length < checkpoint.packs.length) timeline.write({ ...checkpoint, packs });
  });
}

/** Deletes whatever content nothing needs. With `retention`, old history is first given up until the rest fits. */
export function sweepStore(store: Store, retention?: Retention): void {
  const { folder } = store.blobs;
  store.locked(SWEEP_LOCK, () => {
    const spareFrom = Math.min(Date.now(), oldestLockTime(store.locksFolder, SWEEP_LOCK) - CLOCK_SLACK_MS);
    const pinned = hashesInCopies(store.env);
    const sizeOf = (hash: Hash): number =>
      pinned.has(hash) ? 0 : (statSync(`${folder}/${hash}`, { throwIfNoEntry: false })?.size ?? 0);
    const busy = new Set(new Calls(store.env).open().flatMap(({ roots }) => roots));
    const allNeeds = (): Need[] => store.timelines().flatMap((timeline) => needsOf(timeline, busy));
    if (retention) {
      const forSize = horizonFor(allNeeds(), sizeOf, retention.maxBytes * FILL_AFTER_SWEEP);
      store.setHorizon(Math.max(store.horizon(), Date.now() - retention.keepMs, forSize));
    }
    const horizon = store.horizon();
    for (const timeline of store.timelines()) trim(timeline, horizon, busy);
    const needed = new Set(allNeeds().flatMap(({ hashes }) => hashes));
    for (const name of namesIn(folder)) {
      const path = `${folder}/${name}`;
      if (needed.has(name as Hash) || pinned.has(name as Hash) || path === ledgerOf(store)) continue;
      if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= spareFrom) rmSync(path, { force: true });
    }
    const bytes = [...needed].reduce((sum, hash) => sum + sizeOf(hash), 0);
    startLedger(store, Date.now(), bytes);
  });
}

/** Sweeps once a day, and whenever the store has outgrown its size. */
export function expireIfDue(store: Store, retention: Retention): void {
  if (!existsSync(ledgerOf(store))) return;
  const [sweptAt = 0, ...sizes] = readFileSync(ledgerOf(store), "utf8").trim().split("\n").map(Number);
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  const isOld = !(Math.abs(Date.now() - sweptAt) < Math.min(DAY_MS, retention.keepMs));
  if (isOld || (sizes.length > 1 && bytes > retention.maxBytes)) sweepStore(store, retention);
  else if (sizes.length > MAX_LEDGER_LINES) startLedger(store, sweptAt, bytes);
}
