// Puts the page together. The address names the chosen file, so links and Back work.

import { showCycles } from "./cycles.js";
import { fileIds, report } from "./data.js";
import { button, byId, el, fill } from "./dom.js";
import { showFindings } from "./findings.js";
import { showImpact } from "./impact.js";
import { dateLabel, plural, tag, withCode } from "./labels.js";
import { RepoMap } from "./map.js";
import { showNeighbours } from "./neighbours.js";
import { showProofs } from "./proofs.js";
import { startSearch } from "./search.js";

export function start() {
  showSummary();
  startTheme();
  if (report.files.length > 0) startExplorer();
  else byId("explorer", HTMLElement).hidden = byId("search", HTMLInputElement).disabled = true;
  showCycles();
  showFindings();
  showProofs();
}

function showSummary() {
  const { files, commits, scannedAt, head } = report;
  const edges = files.reduce((sum, file) => sum + (file.imports?.length ?? 0), 0);
  const facts = files.length
    ? [plural(files.length, "file"), plural(edges, "import"), `${plural(commits, "commit")} used`]
    : [];
  if (scannedAt) facts.push(`scanned ${dateLabel(scannedAt)}${head && ` at ${head}`}`);
  fill(
    byId("summary", HTMLElement),
    report.stack.map((name) => tag(name)),
    el("span", {}, facts.join(" · ")),
  );
  fill(
    byId("warnings", HTMLElement),
    report.warnings.map(({ message }) => el("p", { class: "warning" }, withCode(message))),
  );
  const jumps = Object.entries({ Cycles: report.cycles, Findings: report.findings, Proofs: report.proofs }).map(
    ([name, items]) => {
      const section = byId(name.toLowerCase(), HTMLElement);
      const jump = () => {
        section.scrollIntoView();
        section.focus({ preventScroll: true });
      };
      return button({}, jump, `${name} `, el("span", { class: "note" }, items.length.toLocaleString("en")));
    },
  );
  fill(byId("sections", HTMLElement), jumps);
}

function startTheme() {
  const toggle = byId("theme", HTMLButtonElement);
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  toggle.setAttribute("aria-pressed", String(dark));
  toggle.addEventListener("click", () => {
    dark = !dark;
    toggle.setAttribute("aria-pressed", String(dark));
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
  });
}

/** The page opens on the source file that changes most. */
function busiestFile() {
  const weight = (/** @type {number} */ id) => {
    const { kind, recent, size } = report.files[id];
    return (kind === "source" ? 1e12 : 0) + recent * 1e7 + size;
  };
  return [...report.files.keys()].reduce((best, id) => (weight(id) > weight(best) ? id : best));
}

function startExplorer() {
  const map = new RepoMap();
  const show = () => {
    const id = fileIds.get(new URLSearchParams(location.hash.slice(1)).get("file") ?? "") ?? busiestFile();
    showImpact(id);
    showNeighbours(id);
    map.select(id);
  };
  addEventListener("hashchange", () => {
    const fromMap = map.area.contains(document.activeElement);
    show();
    if (fromMap) return;
    // The link that was followed may be gone, or far down the page.
    const panel = byId("file", HTMLElement);
    panel.focus({ preventScroll: true });
    panel.querySelector("h2")?.scrollIntoView({ block: "nearest" });
  });
  show();
  startSearch();
}
