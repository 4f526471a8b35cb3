# cython: language_level=3, boundscheck=False, wraparound=False
"""Whitespace that only lays a file out."""

cdef bint IS_SPACE[256]
IS_SPACE[:] = [byte in b" \t\r\n" for byte in range(256)]


def tidy(str text not None):
    """Trim the text and make each run of spaces, tabs and line ends one space. No-break and thin spaces are content."""
    cdef bytearray content = bytearray(text, "utf-8", "surrogatepass")
    cdef unsigned char* characters = content
    cdef Py_ssize_t i, length = 0
    cdef bint is_space, follows_space = True
    for i in range(len(content)):
        is_space = IS_SPACE[characters[i]]
        characters[length] = 32 if is_space else characters[i]
        length += not (is_space & follows_space)
        follows_space = is_space
    return characters[: length - (length > 0 and follows_space)].decode("utf-8", "surrogatepass")
