cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object, Py_ssize_t*) except NULL


def measure_json(str text not None):
    cdef Py_ssize_t length, i = 0, depth = 0, max_depth = 0, container_count = 0
    cdef const char* data = PyUnicode_AsUTF8AndSize(text, &length)
    cdef char character
    while i < length:
        character = data[i]
        i += 1
        if character == b'"':
            while i < length and data[i] != b'"':
                i += 2 if data[i] == b"\\" else 1
            i += 1
        elif character == b"[" or character == b"{":
            depth += 1
            container_count += 1
            max_depth = max(max_depth, depth)
        elif character == b"]" or character == b"}":
            depth -= 1
            if depth <= 0:
                break
    return max_depth, container_count
