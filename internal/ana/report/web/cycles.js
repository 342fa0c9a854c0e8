// The import cycles.

import { report } from "./data.js";
import { byId, el, fill, growingList } from "./dom.js";
import { loopOf } from "./impact.js";
import { cardHead, fileLink, plural } from "./labels.js";

export function showCycles() {
  const { cycles, files } = report;
  const none = files.length
    ? "None. Type-only, lazy and same-package imports do not count."
    : "Cycles are not known without an index.";
  const rows = growingList(cycles, 6, ({ files: members, loop }) => [
    el("strong", {}, plural(members.length, "file")),
    loopOf(loop),
    members.length > loop.length &&
      el(
        "details",
        {},
        el("summary", {}, `All ${members.length} reach each other`),
        growingList(members, 12, (id) => [fileLink(id)]),
      ),
  ]);
  fill(
    byId("cycles", HTMLElement),
    cardHead("Cycles", cycles.length ? "Each group of files that load each other, with one shortest loop." : none),
    cycles.length > 0 && rows,
  );
}
