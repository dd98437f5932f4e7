"""Encodes RGB frames of one size as a PNG, a GIF or an MP4. Animations hold one at a time."""

from collections.abc import Iterable
from io import BytesIO
from itertools import chain, pairwise
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
lazy import av
lazy from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from ..extras import require_extra
from .palette import PAGE_BACKGROUND_COLOR

PNG_COLUMN_COUNT = 2
GIF_LAST_FRAME_MILLISECONDS = 2000  # before the loop restarts
GIF_TRANSPARENT_INDEX = 255
GIF_DISPOSAL_KEEP = 1
GIF_TRAILER = b";"


def encode_png(frames: Iterable[Image.Image]) -> bytes:
    """Arranges several frames in a grid."""
    images = list(frames)
    width, height = images[0].size
    column_count = min(len(images), PNG_COLUMN_COUNT)
    size = column_count * width, ceil(len(images) / column_count) * height
    grid = Image.new("RGB", size, PAGE_BACKGROUND_COLOR)
    for index, image in enumerate(images):
        row, column = divmod(index, column_count)
        grid.paste(image, (column * width, row * height))
    buffer = BytesIO()
    grid.save(buffer, "PNG")
    return buffer.getvalue()


def encode_gif(frames: Iterable[Image.Image], fps: int) -> bytes:
    """Each frame stores only its changed pixels, with a palette of its own for them.

    `Image.save` would keep every frame in memory, and quantize the unchanged pixels again.
    """
    chunks: list[bytes] = []
    previous = None
    for index, (frame, next_frame) in enumerate(pairwise(chain(frames, [None]))):
        assert frame is not None
        pixels = np.frombuffer(frame.tobytes("raw", "RGBX"), np.uint32)
        image = _quantize_changes(pixels, previous, frame.size)
        if previous is None:
            chunks += GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0]
        # Delays are whole centiseconds, so their rounding errors must not accumulate.
        delay = 10 * (round(100 * (index + 1) / fps) - round(100 * index / fps))
        chunks += GifImagePlugin.getdata(
            image,
            duration=GIF_LAST_FRAME_MILLISECONDS if next_frame is None else delay,
            transparency=GIF_TRANSPARENT_INDEX,
            disposal=GIF_DISPOSAL_KEEP,
            include_color_table=True,
        )
        previous = pixels
    return b"".join([*chunks, GIF_TRAILER])


def _quantize_changes(
    pixels: NDArray[np.uint32], previous: NDArray[np.uint32] | None, size: tuple[int, int]
) -> Image.Image:
    """Returns a palette image that is transparent where the RGBX `pixels` equal `previous`."""
    is_changed = np.ones(len(pixels), bool) if previous is None else pixels != previous
    is_changed[0] = True  # the quantizer requires a pixel
    changed = pixels[is_changed]
    row = Image.frombytes("RGB", (len(changed), 1), changed.tobytes(), "raw", "RGBX")
    quantized = row.quantize(GIF_TRANSPARENT_INDEX, Image.Quantize.FASTOCTREE)
    indices = np.full(len(pixels), GIF_TRANSPARENT_INDEX, np.uint8)
    indices[is_changed] = np.asarray(quantized)[0]
    image = Image.frombytes("P", size, indices.tobytes())
    image.putpalette(bytes(quantized.getpalette() or ()).ljust(3 * 256, b"\0"))
    return image


def encode_mp4(frames: Iterable[Image.Image], fps: int) -> bytes:
    """H.264 in 4:2:0, which presentation programs and browsers play."""
    require_extra("render", "av")
    with TemporaryDirectory() as directory:
        path = Path(directory, "video.mp4")  # `faststart` reopens the file by its name
        with av.open(path, "w", options={"movflags": "faststart"}) as container:
            stream = container.add_stream("libx264", fps, {"crf": "20", "preset": "superfast"})
            codec = stream.codec_context
            codec.pix_fmt = "yuv420p"
            # Without these tags, players disagree about the colors.
            codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
            codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
            for index, image in enumerate(frames):
                if index == 0:
                    codec.width, codec.height = image.size
                frame = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24").reformat(
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
        return path.read_bytes()
