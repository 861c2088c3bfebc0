/** @import { Store } from "#page/store.js" */
/** @import { Look } from "#page/styles.js" */
/** @import { Scene } from "#page/view/scene.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { beginFrame, fitToScreen, penOf } from "#page/canvas.js";
import { byId, onDrag, setText } from "#page/dom.js";
import { Legend } from "#page/panels/legend.js";
import { holds } from "#page/recording/recording.js";
import { LOOKS } from "#page/styles.js";
import { number } from "#page/text.js";
import { Annotator } from "#page/view/annotator.js";
import { Camera } from "#page/view/camera.js";
import { drawFlat } from "#page/view/flat.js";
import { boundsOfFight, frameSelection } from "#page/view/framing.js";
import { Gpu } from "#page/view/gpu.js";
import { drawOverlay } from "#page/view/overlay.js";
import { pick } from "#page/view/picking.js";
import { sceneOf } from "#page/view/scene.js";
import { drawShaded } from "#page/view/shaded.js";
import { subjectOf } from "#page/view/subject.js";

/** The picture of the world: a WebGL canvas, and over it a 2D one for labels and for flat worlds. */
export class View {
  #shaded = byId("shaded", HTMLCanvasElement);
  #pen = penOf(byId("view", HTMLCanvasElement));
  #legend = new Legend(byId("view-legend", HTMLElement));
  /** @type {Gpu | undefined} */
  #gpu;
  /** @type {{ selection: Store["selection"], subject: Subject } | undefined} */
  #selected;
  #needsFraming = true;
  #floor;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.camera = new Camera(store.recording.content.isFlat);
    const fight = boundsOfFight(store.recording, store.range);
    this.#floor = fight.isEmpty || store.chapters.length > 0 ? 0 : fight.low[1];
    if (!this.camera.isFlat) this.#startWebGl();
    store.addEventListener("frame", () => {
      this.#needsFraming = true;
      store.update();
    });
    this.#listenToPointer();
  }

  draw() {
    const { store, camera } = this;
    const { canvas } = this.#pen;
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const subject = this.#subject();
    const scene = sceneOf(store, subject);
    if (this.#needsFraming) frameSelection(camera, store, scene, subject);
    this.#needsFraming = false;

    beginFrame(this.#pen);
    if (camera.isFlat) drawFlat(this.#pen, scene, camera);
    if (this.#gpu) {
      fitToScreen(this.#shaded);
      drawShaded(this.#gpu, scene, camera, { floor: this.#floor, isSeeThrough: store.isSeeThrough });
    }
    drawOverlay(new Annotator(this.#pen, camera), store, scene, subject);
    this.#describe(scene);
  }

  /** @param {Scene} scene */
  #describe({ pieces }) {
    const { store, camera } = this;
    const labelOf = (/** @type {Look} */ look) => {
      if (look === LOOKS.other) return `${store.other === store.recordings[0] ? "A" : "B"}, where it differs`;
      if (look !== LOOKS.chosen || store.selection.kind !== "swing") return look.label;
      return store.selection.outcome?.hit ? "Struck part" : "Nearest part";
    };
    this.#legend.show(
      [...pieces.keys()].filter((look) => look.label).map((style) => ({ style, label: labelOf(style) })),
    );
    setText(byId("grid", HTMLElement), `Grid ${number(camera.gridSpacing)}`);
  }

  #subject() {
    const { selection, recording } = this.store;
    if (selection.kind !== "swing") return undefined;
    if (this.#selected?.selection !== selection)
      this.#selected = { selection, subject: subjectOf(recording, selection) };
    return this.#selected.subject;
  }

  #startWebGl() {
    const gl = this.#shaded.getContext("webgl2");
    byId("no-webgl", HTMLElement).hidden = gl !== null;
    if (!gl) return;
    this.#gpu = new Gpu(gl);
    // A browser gives a lost context back only to a page that asks for it so.
    this.#shaded.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#shaded.addEventListener("webglcontextrestored", () => {
      this.#gpu = new Gpu(gl);
      this.store.update();
    });
  }

  #listenToPointer() {
    const { store, camera } = this;
    const { canvas } = this.#pen;
    onDrag(canvas, {
      drag: (event, x, y) => {
        if (event.shiftKey || event.buttons !== 1) camera.pan(x, y);
        else camera.orbit(x, y);
        store.update();
      },
      click: (event) => this.#selectAt(event.offsetX, event.offsetY),
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        camera.zoom(Math.exp(-event.deltaY * 0.0015));
        store.update();
      },
      { passive: false },
    );
  }

  /**
   * A weapon that is striking stands for its swing, and anything else for its actor.
   * @param {number} x
   * @param {number} y
   */
  #selectAt(x, y) {
    const { store } = this;
    const piece = pick(sceneOf(store, this.#subject()), this.camera, x, y);
    if (!piece || piece.volume === null) return store.update({ selection: { kind: "none" } });
    const { volume, node } = piece;
    const swing = store.recording.content.swings.find(
      (it) =>
        holds(it, store.instant) &&
        it.strikers.some((striker) => striker.volume === volume && (striker.node ?? node) === node),
    );
    if (swing) store.selectSwing(swing);
    else store.selectActor(store.recording.actorOf(volume), { volume, node });
  }
}
