/**
 * The data that view_model.py and frames.py produce: its types, decoding and queries.
 *
 * @typedef {object} ViewModel
 * @property {[string, string]} teams
 * @property {{endTurn: number, teams: [string, string]}[]} previousPlayers Before a takeover.
 * @property {string | null} seed
 * @property {number} size
 * @property {string} resultText Empty while a human player's game is in progress.
 * @property {string | null} mismatchWarning Set if the states are recorded instead of simulated.
 * @property {{team: number, turn: number, cause: string}[]} faults
 * @property {TimelineEvent[]} events
 * @property {Mistake[] | null} mistakes Null without an analysis. Those with a loss come first.
 * @property {Rules} rules
 * @property {Cycle[]} cycles Every day/night cycle of a full-length game.
 * @property {PackedFrame[]} frames
 * @property {import("./human-player.js").HumanPlayer} [humanPlayer] Present in a live session.
 *
 * @typedef {object} Rules
 * @property {number} gameTurns
 * @property {string[]} resourceNames
 * @property {number[]} researchNeeded By resource kind.
 * @property {number[]} cargoCapacities By unit kind.
 * @property {number} maxRoadLevel
 *
 * @typedef {{start: number, nightStart: number, end: number}} Cycle Turns; `end` is exclusive.
 *
 * @typedef {object} TimelineEvent
 * @property {number} turn
 * @property {string} kind As in events.py. It is also the CSS class of the marker.
 * @property {number | null} team
 * @property {string} text
 *
 * @typedef {object} Mistake The keys of analysis/mistakes/model.py.
 * @property {number} turn
 * @property {number} team
 * @property {string} kind
 * @property {string} description
 * @property {Change[]} changes
 * @property {number} [win_probability_loss] Absent from a mistake that the rules alone reveal.
 *
 * @typedef {object} Change
 * @property {number | null} unit Null for a city tile.
 * @property {number} x
 * @property {number} y
 * @property {string | null} played
 * @property {string | null} better
 *
 * @typedef {object} TurnData The fields of a frame other than the board.
 * @property {number} turn
 * @property {"day" | "dawn" | "night"} phase
 * @property {number} cycleIndex An index into `cycles`.
 * @property {number} cycleTurn Turns since the start of the cycle.
 * @property {Record<"tiles" | "units" | "fuel" | "research" | "resources", number[]>} totals
 * @property {string} nearestTeams By cell, the team with the nearest unit: "0", "1" or "-".
 * @property {string[][]} commands By team: the commands sent on this turn.
 * @property {[team: number, command: string, reason: string][]} rejectedCommands
 * @property {number[]} blockedUnitIds
 * @property {string[]} logs By team.
 * @property {(Explanation | null)[]} explanations By team.
 * @property {number | null} winProbability Of team 0.
 *
 * @typedef {TurnData & {board: Record<keyof BoardState, number[][]>}} PackedFrame
 * @typedef {TurnData & BoardState} Frame
 *
 * @typedef {object} BoardState
 * @property {Map<number, Resource>} resources By cell.
 * @property {Map<number, number>} roads Levels, by cell.
 * @property {Map<number, CityTile>} tiles By cell, ascending.
 * @property {Map<number, City>} cities By id.
 * @property {Map<number, Unit>} units By id.
 *
 * @typedef {{kind: number, amount: number}} Resource
 * @typedef {{city: City, cooldown: number}} CityTile
 *
 * @typedef {object} City
 * @property {number} id
 * @property {number} team
 * @property {number} fuel
 * @property {number} upkeep
 * @property {number} tileCount
 * @property {number} nightsOfFuel
 * @property {number} depletionTurn When the fuel runs out without deliveries; `gameTurns` if never.
 *
 * @typedef {object} Unit
 * @property {number} id
 * @property {number} team
 * @property {number} kind
 * @property {number} cell
 * @property {number} cooldown
 * @property {number[]} cargo By resource kind.
 *
 * @typedef {object} Explanation The keys of explanation.py, as explanations.py returns them.
 * @property {string} stance
 * @property {UnitExplanation[]} units
 * @property {(ActionExplanation & {cell: number})[]} tiles
 * @property {{id: number, chances: Record<string, number>}[]} [expectations]
 * @property {string[]} [hint_commands] Only in a hint: the commands that the bot would have sent.
 *
 * @typedef {object} ActionExplanation
 * @property {string} reason
 * @property {string} [action]
 * @property {string} [decided_by]
 * @property {string} [filter]
 * @property {string} [overruled]
 * @property {Record<string, number>} [scores]
 * @property {Record<string, number>} [search_gains]
 *
 * @typedef {ActionExplanation & UnitTask} UnitExplanation
 *
 * @typedef {object} UnitTask
 * @property {number} id
 * @property {string} job
 * @property {string} [proposal]
 * @property {number} [target]
 * @property {number[]} [route]
 * @property {string} [runner_up]
 * @property {Record<string, number>} [preferences]
 */

export const TEAMS = [0, 1];

/**
 * @param {string} encoded Gzipped JSON in base 64.
 * @returns {Promise<ViewModel>}
 */
export function decodeViewModel(encoded) {
  const binary = atob(encoded);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/**
 * @param {PackedFrame} packedFrame
 * @returns {Frame}
 */
export function unpackFrame({ board, ...turnData }) {
  const cities = board.cities.map(
    ([id, team, fuel, upkeep, tileCount, nightsOfFuel, depletionTurn]) => ({
      id,
      team,
      fuel,
      upkeep,
      tileCount,
      nightsOfFuel,
      depletionTurn,
    }),
  );
  return {
    ...turnData,
    cities: new Map(cities.map((city) => [city.id, city])),
    resources: new Map(board.resources.map(([cell, kind, amount]) => [cell, { kind, amount }])),
    roads: new Map(board.roads.map(([cell, level]) => [cell, level])),
    tiles: new Map(
      board.tiles.map(([cell, cityIndex, cooldown]) => [
        cell,
        { city: cities[cityIndex], cooldown },
      ]),
    ),
    units: new Map(
      board.units.map(([id, team, kind, cell, cooldown, ...cargo]) => [
        id,
        { id, team, kind, cell, cooldown, cargo },
      ]),
    ),
  };
}

/**
 * Returns the unit's cell on each turn on which it exists.
 * @param {ViewModel} model
 * @param {number} unitId
 */
export function getUnitHistory(model, unitId) {
  return model.frames.flatMap(({ turn, board }) => {
    const row = board.units.find((unit) => unit[0] === unitId);
    return row ? [{ turn, cell: row[3] }] : [];
  });
}

/**
 * Returns the cells to which `unit` moves in the `turnCount` turns after `turn`, in order.
 * @param {ViewModel} model
 * @param {Unit} unit
 * @param {number} turn
 * @param {number} turnCount
 */
export function getNextCells({ frames }, unit, turn, turnCount) {
  const start = turn - frames[0].turn + 1;
  return frames
    .slice(start, start + turnCount)
    .flatMap(({ board }) => board.units.find(([id]) => id === unit.id)?.[3] ?? [])
    .filter((cell, index, cells) => cell !== (cells[index - 1] ?? unit.cell));
}

/**
 * @param {Frame} frame
 * @param {number} cell
 */
export function getUnitsAt(frame, cell) {
  return [...frame.units.values()].filter((unit) => unit.cell === cell);
}

/**
 * Whether `city` runs out of fuel before the next day, without deliveries.
 * @param {ViewModel} model
 * @param {Frame} frame
 * @param {City} city
 */
export function isDepletedByNextDay({ cycles, rules }, frame, city) {
  return city.depletionTurn < Math.min(cycles[frame.cycleIndex].end, rules.gameTurns);
}
