/* tslint:disable */
/* eslint-disable */

export class GameCopy {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * The `Frame` of an `Action`, and the action as it is kept. Nothing if it is blocked.
     */
    apply(action: string): string | undefined;
    beginUpload(): Upload;
    endUpload(upload: Upload): void;
    /**
     * The `ReplayFrame` at a ply, or the last one.
     */
    frame(ply: number): string;
    hearHints(hints: number): void;
    isWaiting(): boolean;
    /**
     * The `GameLog` with every command played.
     */
    log(): string;
    markSaved(commands: number): void;
    /**
     * How this copy stands to another: `same`, `behind`, `extends` or `diverges`.
     */
    meet(other: GameCopy): string;
    constructor(stored: string);
    stored(): string;
    summary(): string;
    takeHint(): void;
    timeline(): string;
    unsaved(): number;
}

/**
 * For a watcher, and for a player who waits for the server's frames.
 */
export class Rejoiner {
    free(): void;
    [Symbol.dispose](): void;
    connect(): string;
    hearError(name: string): string;
    hearSaved(n: number): void;
    hearState(n: number, resumed: boolean, turn: number): void;
    isFull(): boolean;
    n(): number;
    constructor(key: string | null | undefined, client: string, preview: boolean);
    nextToSend(): string | undefined;
    plays(): boolean;
    /**
     * Whether the `Action` was taken.
     */
    push(action: string): boolean;
    unsaved(): number;
}

/**
 * For a player who has a copy of the game.
 */
export class Streamer {
    free(): void;
    [Symbol.dispose](): void;
    connect(): string;
    disconnect(): void;
    hearError(name: string): string;
    hearSaved(copy: GameCopy, n: number): string;
    /**
     * `state` is the message's text.
     */
    hearState(copy: GameCopy, state: string): string;
    isSeated(): boolean;
    isStale(): boolean;
    constructor(key: string, client: string);
    nextToSend(copy: GameCopy): string | undefined;
    plays(): boolean;
}

export class Upload {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
}

/**
 * The id of a game that begins on this device.
 */
export function idOfBranch(branch: string): string | undefined;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_gamecopy_free: (a: number, b: number) => void;
    readonly __wbg_rejoiner_free: (a: number, b: number) => void;
    readonly __wbg_streamer_free: (a: number, b: number) => void;
    readonly __wbg_upload_free: (a: number, b: number) => void;
    readonly gamecopy_apply: (a: number, b: number, c: number) => [number, number, number, number];
    readonly gamecopy_beginUpload: (a: number) => number;
    readonly gamecopy_endUpload: (a: number, b: number) => void;
    readonly gamecopy_frame: (a: number, b: number) => [number, number];
    readonly gamecopy_hearHints: (a: number, b: number) => void;
    readonly gamecopy_isWaiting: (a: number) => number;
    readonly gamecopy_log: (a: number) => [number, number];
    readonly gamecopy_markSaved: (a: number, b: number) => void;
    readonly gamecopy_meet: (a: number, b: number) => [number, number];
    readonly gamecopy_new: (a: number, b: number) => [number, number, number];
    readonly gamecopy_stored: (a: number) => [number, number];
    readonly gamecopy_summary: (a: number) => [number, number];
    readonly gamecopy_takeHint: (a: number) => void;
    readonly gamecopy_timeline: (a: number) => [number, number];
    readonly gamecopy_unsaved: (a: number) => number;
    readonly idOfBranch: (a: number, b: number) => [number, number];
    readonly rejoiner_connect: (a: number) => [number, number];
    readonly rejoiner_hearError: (a: number, b: number, c: number) => [number, number];
    readonly rejoiner_hearSaved: (a: number, b: number) => void;
    readonly rejoiner_hearState: (a: number, b: number, c: number, d: number) => void;
    readonly rejoiner_isFull: (a: number) => number;
    readonly rejoiner_n: (a: number) => number;
    readonly rejoiner_new: (a: number, b: number, c: number, d: number, e: number) => number;
    readonly rejoiner_nextToSend: (a: number) => [number, number];
    readonly rejoiner_plays: (a: number) => number;
    readonly rejoiner_push: (a: number, b: number, c: number) => [number, number, number];
    readonly rejoiner_unsaved: (a: number) => number;
    readonly streamer_connect: (a: number) => [number, number];
    readonly streamer_disconnect: (a: number) => void;
    readonly streamer_hearError: (a: number, b: number, c: number) => [number, number];
    readonly streamer_hearSaved: (a: number, b: number, c: number) => [number, number];
    readonly streamer_hearState: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly streamer_isSeated: (a: number) => number;
    readonly streamer_isStale: (a: number) => number;
    readonly streamer_new: (a: number, b: number, c: number, d: number) => number;
    readonly streamer_nextToSend: (a: number, b: number) => [number, number];
    readonly streamer_plays: (a: number) => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
