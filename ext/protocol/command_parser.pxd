# Parses command text exactly as the official engine does, and adds the resulting order.

from cpython.exc cimport PyErr_Clear
from libc.string cimport memcmp, strlen

from engine.orders cimport (
    BUILD_CITY, LEGAL, MALFORMED, MOVE, PILLAGE, TILE_CART, TILE_RESEARCH, TILE_WORKER, TRANSFER,
    Orders, UnitOrder, ValidationResult, add_tile_order, add_unit_order, find_unit,
)
from engine.state cimport (
    CENTER, COAL, EAST, NONE, NORTH, SOUTH, URANIUM, WEST, WOOD, State, get_cell_index,
)


cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object, Py_ssize_t*)


cdef enum:
    MAX_TOKENS = 5
    MAX_INTEGER = 30000  # above any coordinate or cargo

cdef struct Token:
    const unsigned char* text
    Py_ssize_t length


cdef inline list to_command_list(commands):
    if type(commands) is list:
        return <list>commands
    if isinstance(commands, str):
        raise TypeError(f"expected a list of commands, not the string {commands!r}")
    return list(commands)


cdef inline int read_commands(Orders* orders, const State* state, int team, commands) except -1:
    """Adds the legal `commands` to `orders`, and ignores the others."""
    for command in to_command_list(commands):
        read_command(orders, state, team, command)
    return 0


cdef inline int read_command(Orders* orders, const State* state, int team, command) except -1:
    """Adds the order for `command` to `orders` if it is legal. Returns the ValidationResult."""
    cdef Py_ssize_t length
    cdef const char* text = PyUnicode_AsUTF8AndSize(command, &length)
    if text == NULL:
        PyErr_Clear()
        if not isinstance(command, str):
            raise TypeError(f"a command must be a string, not {command!r}")
        encoded = command.encode(errors="replace")  # a lone surrogate, which JSON allows
        return _parse_command(orders, state, team, encoded, len(encoded))
    return _parse_command(orders, state, team, text, length)


cdef inline ValidationResult _parse_command(
    Orders* orders, const State* state, int team, const char* text, Py_ssize_t length
) noexcept nogil:
    cdef Token tokens[MAX_TOKENS + 1]
    cdef int token_count = _split_tokens(<const unsigned char*>text, length, tokens)
    cdef Token verb = tokens[0]
    cdef int detail, amount
    cdef UnitOrder order

    if token_count == 3 and _equals(verb, b"m"):
        detail = _parse_direction(tokens[2])
        if detail == NONE:
            return MALFORMED
        order = UnitOrder(MOVE, detail, 0, 0)
    elif token_count == 2 and _equals(verb, b"bcity"):
        order = UnitOrder(BUILD_CITY, 0, 0, 0)
    elif token_count == 2 and _equals(verb, b"p"):
        order = UnitOrder(PILLAGE, 0, 0, 0)
    elif token_count == 5 and _equals(verb, b"t"):
        detail = _parse_resource(tokens[3])
        amount = _parse_int(tokens[4])
        if detail == NONE or amount < 0:
            return MALFORMED
        order = UnitOrder(
            TRANSFER, detail, find_unit(orders, state, team, _parse_unit_id(tokens[2])), amount
        )
    elif token_count == 3 and _equals(verb, b"r"):
        return add_tile_order(orders, state, team, _parse_cell(state, tokens), TILE_RESEARCH)
    elif token_count == 3 and _equals(verb, b"bw"):
        return add_tile_order(orders, state, team, _parse_cell(state, tokens), TILE_WORKER)
    elif token_count == 3 and _equals(verb, b"bc"):
        return add_tile_order(orders, state, team, _parse_cell(state, tokens), TILE_CART)
    else:
        return LEGAL if _is_annotation(verb) else MALFORMED
    return add_unit_order(
        orders, state, team, find_unit(orders, state, team, _parse_unit_id(tokens[1])), order
    )


cdef inline int _split_tokens(
    const unsigned char* text, Py_ssize_t length, Token* tokens
) noexcept nogil:
    """Splits `text` on single spaces into at most MAX_TOKENS + 1 tokens, and returns the count."""
    cdef Py_ssize_t i, start = 0
    cdef int token_count = 0
    for i in range(length):
        if text[i] == c" ":
            tokens[token_count] = Token(text + start, i - start)
            token_count += 1
            start = i + 1
            if token_count == MAX_TOKENS:
                break
    tokens[token_count] = Token(text + start, length - start)
    return token_count + 1


cdef inline bint _equals(Token token, const char* text) noexcept nogil:
    return <size_t>token.length == strlen(text) and memcmp(token.text, text, strlen(text)) == 0


cdef inline bint _is_annotation(Token verb) noexcept nogil:
    return (
        _equals(verb, b"dc") or _equals(verb, b"dx") or _equals(verb, b"dl") or _equals(verb, b"dt")
        or _equals(verb, b"dst")
    )


cdef inline int _parse_direction(Token token) noexcept nogil:
    if token.length != 1:
        return NONE
    cdef unsigned char character = token.text[0]
    # A sum, since a branch on the letter is mispredicted on most moves.
    return NONE + (
        (character == c"n") * (NORTH + 1) + (character == c"e") * (EAST + 1)
        + (character == c"s") * (SOUTH + 1) + (character == c"w") * (WEST + 1)
        + (character == c"c") * (CENTER + 1)
    )


cdef inline int _parse_resource(Token token) noexcept nogil:
    if _equals(token, b"wood"):
        return WOOD
    if _equals(token, b"coal"):
        return COAL
    return URANIUM if _equals(token, b"uranium") else NONE


cdef inline int _parse_cell(const State* state, const Token* tokens) noexcept nogil:
    return get_cell_index(state.size, _parse_int(tokens[1]), _parse_int(tokens[2]))


cdef inline int _parse_unit_id(Token token) noexcept nogil:
    """Ids are compared as text, so "u_07" names no unit."""
    cdef int i, id = 0
    if not 3 <= token.length <= 11 or memcmp(token.text, b"u_", 2) or token.text[2] == c"0":
        return NONE
    for i in range(2, token.length):
        if not c"0" <= token.text[i] <= c"9":
            return NONE
        id = id * 10 + token.text[i] - c"0"
    return id


cdef inline int _parse_int(Token token) noexcept nogil:
    """JavaScript's parseInt, capped at MAX_INTEGER. Returns NONE for NaN or a negative value."""
    cdef const unsigned char* end = token.text + token.length
    cdef const unsigned char* cursor = _skip_whitespace(token.text, end)
    cdef bint negative = cursor < end and cursor[0] == c"-"
    cdef int base = 10, value = NONE
    if negative or cursor < end and cursor[0] == c"+":
        cursor += 1
    if end - cursor >= 2 and cursor[0] == c"0" and cursor[1] | 32 == c"x":
        base = 16
        cursor += 2
    while cursor < end and _parse_digit(cursor[0]) < base:
        value = min(max(value, 0) * base + _parse_digit(cursor[0]), MAX_INTEGER)
        cursor += 1
    return NONE if negative and value != 0 else value


cdef inline int _parse_digit(unsigned char character) noexcept nogil:
    if c"0" <= character <= c"9":
        return character - c"0"
    return (character | 32) - c"a" + 10 if c"a" <= character | 32 <= c"f" else 16


cdef inline const unsigned char* _skip_whitespace(
    const unsigned char* cursor, const unsigned char* end
) noexcept nogil:
    """Skips the UTF-8 characters that JavaScript treats as whitespace."""
    cdef int code_point
    while cursor < end:
        if 9 <= cursor[0] <= 13:
            cursor += 1
        elif cursor[0] == 0xC2 and cursor[1] == 0xA0:
            cursor += 2
        elif cursor[0] >> 4 == 0xE:
            code_point = (cursor[0] & 15) << 12 | (cursor[1] & 63) << 6 | cursor[2] & 63
            if not (
                0x2000 <= code_point <= 0x200A
                or code_point in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF)
            ):
                break
            cursor += 3
        else:
            break
    return cursor
