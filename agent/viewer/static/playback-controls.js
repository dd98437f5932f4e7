/** @import { ViewState } from "./view-state.js" */
import { getElement } from "./dom.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const TURN_DURATION_MS = 200;
const URL_UPDATE_DELAY_MS = 150;

/** Play, pause, seek and speed, and the `#turn=` fragment of the URL. */
export class PlaybackControls {
  #speedSelect = /** @type {HTMLSelectElement} */ (getElement("speed"));
  #intervalId = 0;

  /** @param {ViewState} state */
  constructor(state) {
    this.state = state;
    this.#speedSelect.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    this.#speedSelect.value = "1";
    this.#speedSelect.onchange = () => this.changeSpeed(0);
    getElement("play").onclick = () => (this.#intervalId ? this.pause() : this.play());
    getElement("previous").onclick = () => this.seekToTurn(state.turn - 1);
    getElement("next").onclick = () => this.seekToTurn(state.turn + 1);

    // Debounced, since browsers rate-limit history.replaceState.
    let timeoutId = 0;
    state.addListener(() => {
      if (this.#intervalId && state.turn === state.lastTurn) this.pause();
      clearTimeout(timeoutId);
      timeoutId = setTimeout(() => this.#writeTurnToUrl(), URL_UPDATE_DELAY_MS);
    });
    addEventListener("hashchange", () => this.seekToUrlTurn());
  }

  seekToUrlTurn() {
    const match = /turn=(\d+)/.exec(location.hash);
    this.seekToTurn(match ? Number(match[1]) : 0);
  }

  #writeTurnToUrl() {
    const [baseUrl] = location.href.split("#");
    // A notebook's iframe has no URL, and a live session always opens at its last turn.
    if (baseUrl.startsWith("about:") || this.state.model.humanPlayer) return;
    history.replaceState(null, "", `${baseUrl}#turn=${this.state.turn}`);
  }

  play() {
    const { state } = this;
    if (state.turn === state.lastTurn) {
      if (state.model.humanPlayer?.isGameOver === false) return;
      state.showTurn(0);
    }
    const intervalMs = TURN_DURATION_MS / Number(this.#speedSelect.value);
    clearInterval(this.#intervalId);
    this.#intervalId = setInterval(() => state.showTurn(state.turn + 1, intervalMs), intervalMs);
    getElement("play").ariaLabel = "Pause";
  }

  pause() {
    clearInterval(this.#intervalId);
    this.#intervalId = 0;
    getElement("play").ariaLabel = "Play";
  }

  /** @param {number} turn */
  seekToTurn(turn) {
    this.pause();
    this.state.showTurn(turn);
  }

  /** @param {1 | -1} direction */
  seekToEvent(direction) {
    const { model, turn } = this.state;
    const candidates = model.events.filter((event) => (event.turn - turn) * direction > 0);
    const event = candidates.at(direction > 0 ? 0 : -1);
    if (event) this.seekToTurn(event.turn);
  }

  /** @param {number} indexOffset In SPEEDS. */
  changeSpeed(indexOffset) {
    const index = this.#speedSelect.selectedIndex + indexOffset;
    this.#speedSelect.selectedIndex = Math.max(0, Math.min(index, SPEEDS.length - 1));
    if (this.#intervalId) this.play();
  }
}
