# The state as NumPy records. Every field has 64 bits, so that users' arithmetic cannot overflow.

from libc.stdint cimport int64_t

from engine.state cimport RESOURCE_COUNT, Cell, City, Unit


cdef struct CellRecord:
    int64_t resource
    int64_t amount
    double road
    int64_t owner
    int64_t city
    int64_t ready_turn

cdef struct UnitRecord:
    int64_t id
    int64_t kind
    int64_t team
    int64_t x
    int64_t y
    int64_t cell
    double cooldown
    int64_t cargo[RESOURCE_COUNT]

cdef struct CityRecord:
    int64_t id
    int64_t team
    int64_t fuel
    int64_t upkeep
    int64_t tiles


cdef inline void write_cell_records(CellRecord* records, const Cell* cells, int count) noexcept:
    cdef int i
    for i in range(count):
        records[i] = CellRecord(
            resource=cells[i].resource, amount=cells[i].amount, road=cells[i].road,
            owner=cells[i].owner, city=cells[i].city, ready_turn=cells[i].ready_turn,
        )


cdef inline void write_unit_records(UnitRecord* records, const Unit* units, int count) noexcept:
    cdef int i, resource
    for i in range(count):
        records[i].id, records[i].kind, records[i].team = units[i].id, units[i].kind, units[i].team
        records[i].x, records[i].y, records[i].cell = units[i].x, units[i].y, units[i].cell
        records[i].cooldown = units[i].cooldown
        for resource in range(RESOURCE_COUNT):
            records[i].cargo[resource] = units[i].cargo[resource]


cdef inline void write_city_records(CityRecord* records, const City* cities, int count) noexcept:
    cdef int i
    for i in range(count):
        records[i] = CityRecord(
            id=cities[i].id, team=cities[i].team, fuel=cities[i].fuel, upkeep=cities[i].upkeep,
            tiles=cities[i].tiles,
        )
