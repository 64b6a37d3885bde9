"""Writes movies."""

import itertools
import math
import os
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from PIL import Image

from fogbank import checks
from fogbank.formats.atomic import replacing
from fogbank.formats.errors import FileError
from fogbank.formats.pictures import check_image

MIN_FPS, MAX_FPS = 0.01, 1000
GIF_MIN_DELAY, GIF_MAX_DELAY = 2, 65_535  # hundredths of a second; browsers slow a shorter delay down to 10
MAX_GIF_PIXELS = 2**31  # in all frames, which are held until their one palette is chosen
BT709 = 1  # its code for primaries, transfer and matrix alike


def write_movie(path: str | os.PathLike[str], frames: Iterable[np.ndarray], fps: float) -> None:
    """Writes (H, W, 3) uint8 sRGB frames as a looping .gif or an H.264 .mp4.

    The suffix, `fps` and the encoder are checked before the first frame is asked for.
    """
    writer = {".gif": _write_gif, ".mp4": _write_mp4}.get(checks.path("path", path).suffix.lower())
    if writer is None:
        raise FileError(path, "a movie's name must end in .gif or .mp4")
    if not isinstance(frames, Iterable):
        raise ValueError(f"frames must be a list or a generator of pictures, not {frames!r:.60}")
    writer(path, _checked(frames), checks.number("fps", fps, MIN_FPS, MAX_FPS))


def check_gif(path: str | os.PathLike[str], size: tuple[int, ...], count: int, fps: float) -> None:
    """Refuses so many frames, if they are too many."""
    if round(100 * count / fps) > GIF_MAX_DELAY:  # Pillow joins equal frames into one delay, which has 16 bits
        raise FileError(path, f"a GIF may last at most {GIF_MAX_DELAY // 100} seconds; write an .mp4")
    if math.prod(size) * count * min(100 / GIF_MIN_DELAY / fps, 1) > MAX_GIF_PIXELS:
        raise FileError(path, f"a GIF may have at most {MAX_GIF_PIXELS:,} pixels in all its frames; write an .mp4")


def _checked(frames: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    shape = None
    for index, frame in enumerate(frames):
        frame = check_image(frame, f"frames[{index}]")
        shape = shape or frame.shape
        if frame.shape != shape:
            raise ValueError(f"frames must be of one size: the first is {shape}, and frames[{index}] is {frame.shape}")
        yield frame
    if shape is None:
        raise ValueError("frames must hold at least one frame")


def _write_gif(path: str | os.PathLike[str], frames: Iterator[np.ndarray], fps: float) -> None:
    from fogbank.formats.palette import reduce_colors

    with replacing(path) as temporary:
        # Each start is rounded to a tick, rather than each delay, so that the error never adds up.
        tick = 1 if 100 / fps >= GIF_MIN_DELAY else GIF_MIN_DELAY
        shown: dict[int, np.ndarray] = {}
        for count, frame in enumerate(frames):
            check_gif(path, frame.shape[:2], count + 1, fps)
            start = tick * math.floor(100 * count / fps / tick + 0.5)
            if start not in shown:
                shown[start] = frame.copy()  # the caller may draw the next frame into the same array
        end = max(round(100 * (count + 1) / fps), GIF_MIN_DELAY)
        starts = [start for start in shown if start <= end - GIF_MIN_DELAY]

        palette, indexed = reduce_colors([shown.pop(start) for start in starts])
        images = [Image.fromarray(indices) for indices in indexed]
        for image in images:
            image.putpalette(palette.tobytes())
        delays = (10 * np.diff(starts, append=end)).tolist()
        images[0].save(
            temporary,
            "GIF",
            save_all=True,
            append_images=images[1:],
            duration=delays,
            loop=0,
            optimize=True,
            palette=palette.tobytes(),
        )


def _write_mp4(path: str | os.PathLike[str], frames: Iterator[np.ndarray], fps: float) -> None:
    try:
        import av
        from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
    except ImportError as error:
        raise FileError(path, "an .mp4 needs the `video` extra: pip install 'fogbank[video]'") from error

    with replacing(path) as temporary:
        first = next(frames)
        height, width = first.shape[:2]
        padding = ((0, height % 2), (0, width % 2), (0, 0))  # 4:2:0 colour needs even sizes
        try:
            with av.open(str(temporary), "w", format="mp4", options={"movflags": "+faststart"}) as container:
                # aq-mode 3 spends bits on dark, smooth areas, which is where smoke bands.
                options = {"crf": "16", "preset": "fast", "aq-mode": "3"}
                stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
                assert isinstance(stream, av.VideoStream)
                codec = stream.codec_context
                codec.width, codec.height, codec.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
                codec.colorspace = codec.color_primaries = codec.color_trc = BT709
                codec.color_range = ColorRange.MPEG
                codec.thread_type = "AUTO"
                converter = VideoReformatter()
                for frame in itertools.chain([first], frames):
                    picture = av.VideoFrame.from_ndarray(np.pad(frame, padding, "edge"), format="rgb24")
                    picture = converter.reformat(
                        picture, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
                    )
                    container.mux(stream.encode(picture))
                container.mux(stream.encode())
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise
            raise FileError(path, f"cannot be encoded at {width}x{height}: {error.strerror}") from error
