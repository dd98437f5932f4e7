/**
 * The HTTP client of server.py.
 * @import { ViewModel } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 *
 * @typedef {object} ClientRequest
 * @property {string} action
 * @property {number | null} [unitId]
 * @property {number | null} [cell]
 * @property {string} [orderName]
 * @property {number} [target]
 */

export class SessionClient {
  /** Of the last completed request; empty if it succeeded. */
  errorMessage = "";
  isClosed = false;
  #pendingCount = 0;
  /** Requests are serialized, so that each is sent after the response to the previous one. */
  #queue = Promise.resolve();

  /** @param {ViewState} state */
  constructor(state) {
    this.state = state;
  }

  get isBusy() {
    return this.#pendingCount > 0;
  }

  /**
   * @param {ClientRequest} request
   * @param {() => void} onComplete
   */
  enqueueRequest(request, onComplete) {
    this.#pendingCount++;
    this.#queue = this.#queue.then(async () => {
      this.errorMessage = await this.#postRequest(request).catch(
        () => "The game is no longer running.",
      );
      this.#pendingCount--;
      onComplete();
    });
  }

  /**
   * @param {ClientRequest} request
   * @returns {Promise<string>} An error message, or an empty string.
   */
  async #postRequest(request) {
    const { state } = this;
    const body = JSON.stringify({ ...request, revision: state.model.humanPlayer?.revision });
    const response = await fetch(location.href, { method: "POST", body });
    if (response.status === 409) {
      location.reload(); // another tab has changed the game
      return new Promise(() => {}); // the queued requests are stale too
    }
    if (!response.ok) return response.text();
    if (request.action === "check") return this.errorMessage;
    if (request.action === "quit") {
      const { saveError } = await response.json();
      this.isClosed = !saveError;
      return saveError;
    }
    const model = /** @type {ViewModel} */ (await response.json());
    const unchangedFrames = state.model.frames.slice(0, model.frames[0].turn);
    state.loadModel({ ...model, frames: [...unchangedFrames, ...model.frames] });
    return model.humanPlayer?.errorMessage ?? "";
  }
}
