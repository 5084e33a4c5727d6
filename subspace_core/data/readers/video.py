"""Video, through PyAV."""

import io

import numpy as np
import pandas as pd

from subspace_core import limits
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.collections import reduced_shape
from subspace_core.data.readers.failures import parsing
from subspace_core.errors import InputError
from subspace_core.progress import report

# A playlist with a video's ending could name other files or addresses, so only these containers are opened.
_SAFE = {"format_whitelist": "mov,avi,matroska", "protocol_whitelist": "none"}


def read_video(content: bytes, _: Options) -> Dataset:
    try:
        import av
    except ImportError:
        raise InputError('Reading video needs PyAV; install it with: pip install "subspace-explorer[video]"') from None
    frames: list[np.ndarray] = []
    times = []
    with parsing("a video"), av.open(io.BytesIO(content), "r", container_options=_SAFE) as film:
        stream = film.streams.video[0]
        shape = stream.codec_context.height, stream.codec_context.width
        if shape[0] * shape[1] > limits.PIXELS:
            raise InputError(f"The frames have more than {limits.PIXELS:,} pixels; save the video smaller.")
        height, width = reduced_shape(*shape)
        limits.check_cells(stream.frames, height * width, "cut the video shorter")
        for frame in film.decode(stream):
            report("Reading frames", len(frames) / max(stream.frames, len(frames) + 1))
            limits.check_cells(len(frames) + 1, height * width, "cut the video shorter")
            frames.append(frame.reformat(width, height, "gray", interpolation="AREA").to_ndarray().ravel())
            times.append(frame.time)
    notes = [f"Read {len(frames):,} frames, in grey, at {height} × {width} pixels."]
    return Dataset(
        frames, kind="video", image_shape=(height, width), meta=pd.DataFrame({"seconds": times}), notes=notes
    )
