// The small pieces that several sections show: counts, dates, paths and stamps.

import { fileIds, report } from "./data.js";
import { el } from "./dom.js";

/** @import { Stamp } from "./data.js" */

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function sizeLabel(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(bytes < 1e4 ? 1 : 0)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

const dateFormat = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** @param {string | number} time */
export function dateLabel(time) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? "no date" : dateFormat.format(date);
}

/**
 * A path whose folder is faint, and gives way to its name when room is short.
 * @param {string} path
 */
export function pathParts(path) {
  const cut = path.lastIndexOf("/") + 1;
  return [
    el("span", { class: "dir" }, el("bdi", {}, path.slice(0, cut))),
    el("span", { class: "name" }, path.slice(cut)),
  ];
}

/** @param {number} id */
export function fileAddress(id) {
  return `#${new URLSearchParams({ file: report.files[id].path })}`;
}

/** @param {number} id */
export function fileLink(id) {
  const { path } = report.files[id];
  return el("a", { class: "path", href: fileAddress(id), title: path }, pathParts(path));
}

/**
 * A link if the index has the file, and otherwise its name alone.
 * @param {string} path
 */
export function pathLink(path) {
  const id = fileIds.get(path);
  return id === undefined ? el("span", { class: "path", title: path }, pathParts(path)) : fileLink(id);
}

/**
 * @param {string} text
 * @param {"" | "good" | "warn" | "bad"} tone
 */
export function tag(text, tone = "") {
  return el("span", { class: `tag ${tone}` }, text);
}

/** @param {Stamp} stamp */
export function stampTag(stamp) {
  if (stamp.seal === "broken") return tag("seal broken", "bad");
  if (stamp.broken_at) return tag("failed its recheck", "bad");
  const extras = [stamp.method === "proved" && "proved", stamp.seal === "signed" && "signed"];
  return tag([stamp.status, ...extras.filter(Boolean)].join(", "), stamp.status === "verified" ? "good" : "");
}

/**
 * Shows the parts of one of our own messages that stand in backquotes as code.
 * @param {string} message
 */
export function withCode(message) {
  return message.split("`").map((part, i) => (i % 2 ? el("code", {}, part) : part));
}

/**
 * @param {string} title
 * @param {string} note
 */
export function cardHead(title, note) {
  return el("div", { class: "head" }, el("h2", {}, title), el("span", { class: "note" }, withCode(note)));
}
