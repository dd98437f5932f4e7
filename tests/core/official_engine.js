// Plays games on the official engine, inside Node and with no bots attached.
// Reads [{seed, size, commands: [[team 0's, team 1's], ...]}] and writes, for each game,
// every observation; with --time, only the seconds that the engine took.
const { readFileSync } = require("node:fs");
const { LuxDesignLogic } = require("@lux-ai/2021-challenge");

const isTiming = process.argv.includes("--time");
const noop = () => {};

async function playGame({ seed, size, commands }) {
  let lines = [];
  const agents = [0, 1].map((id) => ({ id, name: `${id}`, isTerminated: () => isTiming }));
  const dimensions = size ? { width: size, height: size } : {};
  const match = {
    agents,
    configs: { seed, ...dimensions, storeReplay: false, storeReplayDirectory: "" },
    log: { detail: noop, warn: noop },
    send: async (line, agent) => agent === agents[0] && lines.push(line),
    sendAll: async (line) => line === "D_DONE" && lines.push(line),
  };
  await LuxDesignLogic.initialize(match);
  const observations = [lines];
  for (const turn of commands) {
    lines = [];
    const sent = turn.flatMap((own, agentID) => own.map((command) => ({ command, agentID })));
    const status = await LuxDesignLogic.update(match, sent);
    observations.push(lines);
    if (status === "finished") {
      return { observations, ranks: LuxDesignLogic.getResults(match).ranks };
    }
  }
  return { observations, ranks: null };
}

async function main() {
  const games = JSON.parse(readFileSync(0, "utf8"));
  const results = [];
  const start = performance.now();
  for (const game of games) results.push(await playGame(game));
  console.log(JSON.stringify(isTiming ? (performance.now() - start) / 1000 : results));
}

main();
