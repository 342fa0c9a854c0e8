// The search box: a combobox over every path.

import { report } from "./data.js";
import { byId, el, fill } from "./dom.js";
import { fileAddress, pathParts, plural } from "./labels.js";

const shownMatches = 12;

/** @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("\\", "/").toLowerCase();
}

/**
 * The files whose path has every word: a match in the name first, then the busiest.
 * @param {string[]} paths folded
 * @param {string} query
 */
function findFiles(paths, query) {
  const words = folded(query).trim().replace(/^\.\//, "").split(/\s+/);
  const last = words[words.length - 1];
  const found = [];
  for (const [id, path] of paths.entries()) {
    if (!words.every((word) => path.includes(word))) continue;
    const name = path.slice(path.lastIndexOf("/") + 1);
    const signs = [
      path === last,
      `/${path}`.endsWith(`/${last}`),
      name.startsWith(last),
      name.includes(last),
      report.files[id].kind === "source",
    ];
    found.push({ id, rank: signs.filter(Boolean).length });
  }
  found.sort((a, b) => b.rank - a.rank || report.files[b.id].commits - report.files[a.id].commits);
  return found.slice(0, shownMatches).map(({ id }) => id);
}

export function startSearch() {
  const input = byId("search", HTMLInputElement);
  const list = byId("matches", HTMLElement);
  const paths = report.files.map((file) => folded(file.path));
  /** @type {number[]} */
  let matches = [];
  let active = 0;

  const setOpen = (/** @type {boolean} */ open) => {
    list.hidden = !open;
    input.setAttribute("aria-expanded", String(open));
    input.setAttribute("aria-activedescendant", open && matches.length ? `match-${active}` : "");
  };
  const choose = (/** @type {number} */ id) => {
    location.assign(fileAddress(id));
    byId("file", HTMLElement).focus({ preventScroll: true });
  };
  const draw = () => {
    const options = matches.map((id, i) => {
      const { path, commits } = report.files[id];
      const parts = [
        el("span", { class: "path" }, pathParts(path)),
        el("span", { class: "note" }, plural(commits, "commit")),
      ];
      const option = el("div", { id: `match-${i}`, role: "option", "aria-selected": String(i === active) }, parts);
      option.addEventListener("click", () => choose(id));
      return option;
    });
    fill(list, options.length ? options : el("div", { class: "note" }, "No file has that in its path."));
    setOpen(true);
  };
  const search = () => {
    [matches, active] = [findFiles(paths, input.value), 0];
    draw();
  };

  input.addEventListener("input", search);
  input.addEventListener("click", search);
  input.addEventListener("blur", () => setOpen(false));
  // Pressing an option must not blur the box, which would close the list before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = ["ArrowUp", "", "ArrowDown"].indexOf(event.key) - 1;
    if (event.key === "Escape") setOpen(false);
    else if (event.key === "Enter" && !list.hidden && matches.length) choose(matches[active]);
    else if (Math.abs(step) !== 1) return;
    else if (list.hidden) search();
    else if (matches.length) {
      active = (active + step + matches.length) % matches.length;
      draw();
    }
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
