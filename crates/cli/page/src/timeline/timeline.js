/** @import { Store } from "#page/store.js" */
/** @import { Item, Lane } from "#page/timeline/lanes.js" */
import { beginFrame, penOf } from "#page/canvas.js";
import { byId, onDrag } from "#page/dom.js";
import { Legend } from "#page/panels/legend.js";
import { LOOKS } from "#page/styles.js";
import { Axis, NAMES_WIDTH, RULER_HEIGHT } from "#page/timeline/axis.js";
import { LANE_PADDING, lanesOfChapter, lanesOfFight, ROW_HEIGHT } from "#page/timeline/lanes.js";
import { paintTimeline } from "#page/timeline/paint.js";

/** A click this many pixels from a mark or a thin bar is on it. */
const SLACK = 6;

const MARK_LABELS = { hit: "hit", miss: "miss", struck: "is hit", dot: "" };

/** One canvas that stays in view while its lanes scroll, so that only the lanes in view are drawn. */
export class Timeline {
  #scroller = byId("lanes", HTMLElement);
  #pen = penOf(byId("timeline", HTMLCanvasElement));
  #legend = new Legend(byId("timeline-legend", HTMLElement));
  /** @type {Lane[]} */
  lanes = [];
  /**
   * What was last drawn.
   * @type {{ source?: object, instant?: number, selection?: object }}
   */
  #drawn = {};

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.axis = new Axis(store.range);
    const { canvas } = this.#pen;
    onDrag(canvas, {
      drag: (event) => store.seek(this.axis.instantAt(event.offsetX)),
      click: (event) => this.#click(event),
    });
    canvas.addEventListener("pointermove", (event) => {
      const { lane, item } = this.#under(event);
      canvas.title = event.offsetX < NAMES_WIDTH - SLACK ? (lane?.name ?? "") : (item?.hint ?? "");
      canvas.style.cursor = item?.swing || event.offsetX < NAMES_WIDTH ? "pointer" : "col-resize";
    });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#scroller.addEventListener("scroll", () => store.update());
  }

  /** @param {number} factor */
  zoom(factor) {
    this.axis.reveal(this.store.instant);
    this.axis.zoom(factor, this.store.instant);
    this.store.update();
  }

  /** Lays the lanes out, if they are of another recording or clip. That sets the timeline's height. */
  layOut() {
    const { chapter, recording, range, firstDifference } = this.store;
    if (this.#drawn.source === (chapter ?? recording)) return;
    this.#drawn = { source: chapter ?? recording };
    this.axis = new Axis(range);
    this.lanes = chapter ? lanesOfChapter(chapter) : lanesOfFight(recording);
    const last = this.lanes.at(-1);
    this.#scroller.style.setProperty("--lanes-height", `${RULER_HEIGHT + (last ? last.top + last.height : 0)}px`);
    const styles = new Set(chapter ? [] : this.lanes.flatMap((lane) => lane.rows.flat().map((item) => item.style)));
    const entries = [...styles].map((style) => ({
      style,
      label: typeof style === "string" ? MARK_LABELS[style] : style.label,
    }));
    if (firstDifference !== undefined) entries.push({ style: LOOKS.other, label: "from the first difference" });
    this.#legend.show(entries);
  }

  draw() {
    const { store, axis } = this;
    axis.width = this.#pen.canvas.clientWidth;
    if (this.#drawn.instant !== store.instant) axis.reveal(store.instant);
    if (this.#drawn.selection !== store.selection) this.#revealLane();
    Object.assign(this.#drawn, { instant: store.instant, selection: store.selection });
    beginFrame(this.#pen);
    paintTimeline(this.#pen, axis, this.lanes, this.#scroller.scrollTop, store);
  }

  #revealLane() {
    const { selection } = this.store;
    const actor =
      selection.kind === "swing" ? selection.swing.actor : selection.kind === "actor" ? selection.actor : undefined;
    const lane = this.lanes.find((it) => it.actor === actor);
    const { scrollTop, clientHeight } = this.#scroller;
    if (lane && (lane.top < scrollTop || RULER_HEIGHT + lane.top + lane.height > scrollTop + clientHeight))
      this.#scroller.scrollTop = lane.top;
  }

  /**
   * The lane under the pointer, and its nearest item there. A mark wins over the bar that it is on.
   * @param {MouseEvent} event
   */
  #under({ offsetX: x, offsetY }) {
    const y = offsetY - RULER_HEIGHT + this.#scroller.scrollTop;
    const lane = offsetY < RULER_HEIGHT ? undefined : this.lanes.find((it) => y < it.top + it.height);
    const row = lane?.rows[Math.floor((y - lane.top - LANE_PADDING) / ROW_HEIGHT)] ?? [];
    const gap = (/** @type {Item} */ item) => Math.max(this.axis.xOf(item.from) - x, x - this.axis.xOf(item.until), 0);
    const near = row.filter((item) => gap(item) <= SLACK).sort((a, b) => gap(a) - gap(b));
    return { lane, item: near.find((item) => typeof item.style === "string") ?? near.at(0) };
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const { store } = this;
    const { lane, item } = this.#under(event);
    if (event.offsetX >= NAMES_WIDTH - SLACK) {
      if (item?.swing) store.selectSwing(item.swing, item.outcome);
      else store.seek(this.axis.instantAt(event.offsetX));
    } else if (typeof lane?.actor === "number") {
      store.selectActor(lane.actor);
      store.frameSelection();
    }
  }

  /**
   * Over the names the wheel scrolls the lanes. Elsewhere it zooms, or sideways it slides.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    const { axis } = this;
    if (event.offsetX < NAMES_WIDTH) return;
    event.preventDefault();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      axis.slide((event.deltaX || event.deltaY) / axis.pixelsPerStep);
    else axis.zoom(Math.exp(-event.deltaY * 0.003), axis.instantAt(event.offsetX));
    this.store.update();
  }
}
