// The report's data. The types mirror those of the Go package.

/**
 * @typedef {object} Answer
 * @property {string} status
 * @property {[file: number, percent: number, why: number][]} also
 * @property {[file: number, command: number][]} tests
 * @property {number} testsTotal
 * @property {number} reach
 * @property {boolean} [hotspot]
 * @property {number[]} [cycle]
 * @property {number} [style]
 * @property {{source?: string, generator?: string}} [generated]
 *
 * @typedef {object} RepoFile
 * @property {string} path
 * @property {"source" | "test" | "generated" | "other"} kind
 * @property {number} size
 * @property {number} commits
 * @property {number} recent
 * @property {number} [changedAt]
 * @property {number[]} [imports]
 * @property {boolean} [unread]
 * @property {Answer} [answer]
 *
 * @typedef {object} Stamp
 * @property {string} status
 * @property {string} [method]
 * @property {string} [seal]
 * @property {string} [broken_at]
 * @property {{state: string, commits_since: number}} [freshness]
 *
 * @typedef {{id: string, file: string, line: number, severity?: string, summary: string, provenance: Stamp}} Finding
 * @typedef {{slug: string, feature: string, result: string, at: string, satisfied: number, assertions: number, files: number, provenance: Stamp}} Proof
 *
 * @typedef {object} RepoReport
 * @property {string[]} stack
 * @property {string} scannedAt
 * @property {string} head
 * @property {number} commits
 * @property {RepoFile[]} files
 * @property {string[]} texts
 * @property {{files: number[], loop: number[]}[]} cycles
 * @property {Finding[]} findings
 * @property {Proof[]} proofs
 * @property {{code: string, message: string}[]} warnings
 */

/** @type {RepoReport} */
export const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** Each file's position, by path. */
export const fileIds = new Map(report.files.map((file, id) => [file.path, id]));

/** @type {number[][]} The files that import each file. */
export const importers = report.files.map(() => []);
for (const [id, file] of report.files.entries()) {
  for (const imported of file.imports ?? []) importers[imported].push(id);
}
