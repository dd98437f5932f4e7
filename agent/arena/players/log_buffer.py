"""The part of a bot's output that a replay keeps for one turn."""

MAX_LOG_BYTES = 4000
MAX_FAULT_LOG_BYTES = 32_000  # a traceback through a library is long


class LogBuffer:
    """Keeps the tail, since a traceback comes last."""

    def __init__(self) -> None:
        self.tail = b""
        self._length = 0

    def append(self, content: bytes) -> None:
        self.tail = (self.tail + content)[-MAX_FAULT_LOG_BYTES:]
        self._length += len(content)

    def drain(self, has_fault: bool = False) -> str:
        """Returns the text since the last call."""
        if not self._length:
            return ""
        content = self.tail if has_fault else self.tail[-MAX_LOG_BYTES:]
        text, omitted_bytes = content.decode(errors="replace"), self._length - len(content)
        self.tail, self._length = b"", 0
        return f"[{omitted_bytes:,} bytes omitted]\n{text}" if omitted_bytes else text
