/* tslint:disable */
/* eslint-disable */

/**
 * What a route sends as a download.
 */
export class Download {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    get bytes(): Uint8Array;
    set bytes(value: Uint8Array | number[]);
    media_type: string;
    name: string;
    get note(): string | undefined;
    set note(value: string | null | undefined);
}

/**
 * The list of puzzles, with those that the analysis of a game adds.
 */
export function add_puzzles(puzzles: string, id: string, replay: string, analysis: string): string;

export function advice(body: string, listener?: Function | null): string;

/**
 * Returns the last line of the analysis. `listener` hears the others.
 */
export function analysis(replay: string, from: number | null | undefined, listener: Function): string;

/**
 * A kept analysis holds while this stays the same. A game that is too long to analyse is refused.
 */
export function analysis_tag(replay: string): string;

/**
 * The route's `reply`, and the `puzzle` as it is afterwards.
 */
export function answer_puzzle(puzzles: string, id: string, body: string): string;

/**
 * `replays` has a game for each id in `body`. There may be any number: one file takes a whole library.
 */
export function archive(body: string, replays: string[]): Download;

export function coach_rate(body: string): string;

/**
 * The list of drills after an attempt. That attempt's drill comes first.
 */
export function count_attempt(drills: string, body: string): string;

export function drill_advice(body: string, listener?: Function | null): string;

/**
 * Only a web page needs `page_files`, which are those of [`page_paths`].
 */
export function export_game(id: string, replay: string, extension: string, options: string, page_files: Uint8Array[]): Download;

/**
 * It needs no weights.
 */
export function habit(replay: string): string;

/**
 * The game that a file of any format adds to the library.
 */
export function import_file(file: Uint8Array | number[], name?: string | null): string;

export function limit_memory(): void;

export function lines(body: string): string;

export function list_exports(replay: string): string;

/**
 * The files of ui/ that a web page is made of.
 */
export function page_paths(): string[];

export function play(body: string): string;

export function play_drill(body: string): string;

export function preview(file: Uint8Array | number[]): string;

export function puzzle_queue(puzzles: string): string;

export function read_board(body: string): string;

export function set_weights(name: string, bytes: Uint8Array | number[]): void;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_download_free: (a: number, b: number) => void;
    readonly __wbg_get_download_bytes: (a: number) => [number, number];
    readonly __wbg_get_download_media_type: (a: number) => [number, number];
    readonly __wbg_get_download_name: (a: number) => [number, number];
    readonly __wbg_get_download_note: (a: number) => [number, number];
    readonly __wbg_set_download_bytes: (a: number, b: number, c: number) => void;
    readonly __wbg_set_download_media_type: (a: number, b: number, c: number) => void;
    readonly __wbg_set_download_name: (a: number, b: number, c: number) => void;
    readonly __wbg_set_download_note: (a: number, b: number, c: number) => void;
    readonly add_puzzles: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number) => [number, number, number, number];
    readonly advice: (a: number, b: number, c: number) => [number, number, number, number];
    readonly analysis: (a: number, b: number, c: number, d: any) => [number, number, number, number];
    readonly analysis_tag: (a: number, b: number) => [number, number, number, number];
    readonly answer_puzzle: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number, number, number];
    readonly archive: (a: number, b: number, c: number, d: number) => [number, number, number];
    readonly coach_rate: (a: number, b: number) => [number, number, number, number];
    readonly count_attempt: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly drill_advice: (a: number, b: number, c: number) => [number, number, number, number];
    readonly export_game: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number) => [number, number, number];
    readonly habit: (a: number, b: number) => [number, number, number, number];
    readonly import_file: (a: number, b: number, c: number, d: number) => [number, number, number, number];
    readonly limit_memory: () => void;
    readonly lines: (a: number, b: number) => [number, number, number, number];
    readonly list_exports: (a: number, b: number) => [number, number, number, number];
    readonly page_paths: () => [number, number];
    readonly play: (a: number, b: number) => [number, number, number, number];
    readonly play_drill: (a: number, b: number) => [number, number, number, number];
    readonly preview: (a: number, b: number) => [number, number, number, number];
    readonly puzzle_queue: (a: number, b: number) => [number, number, number, number];
    readonly read_board: (a: number, b: number) => [number, number, number, number];
    readonly set_weights: (a: number, b: number, c: number, d: number) => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __externref_drop_slice: (a: number, b: number) => void;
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
