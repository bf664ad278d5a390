"""Recordings in any container and codec, as recorders write them."""

import av
import numpy as np
import soundfile
import soxr

CODECS = {".mp3": "libmp3lame", ".opus": "libopus", ".webm": "libopus", ".mka": "flac", ".wma": "wmav2"}
CODECS |= dict.fromkeys((".aac", ".m4a", ".m4b", ".mp4", ".ts"), "aac")


def write(path, *tracks, rate=16_000, skip=(0, 0), starts_s=(), **options):
    """Each track is 16 kHz samples, or (samples, 2). Packets between the two times of `skip` are left out."""
    tracks = [soxr.resample(track.astype(np.float32), 16_000, rate) for track in tracks]
    if path.suffix not in CODECS:
        with soundfile.SoundFile(path, "w", rate, tracks[0].ndim) as file:
            for part in np.array_split(tracks[0], 20):  # libsndfile's Vorbis takes a whole block on the stack
                file.write(part)
        return path
    with av.open(path, "w", options=options) as media:
        streams = [
            media.add_stream(CODECS[path.suffix], rate, layout=("mono", "stereo")[track.ndim - 1], bit_rate=48_000)
            for track in tracks
        ]
        packets = []
        for stream, track, start_s in zip(streams, tracks, starts_s or [0] * len(tracks), strict=True):
            frame = av.AudioFrame.from_ndarray(track.reshape(1, -1), format="flt", layout=stream.layout.name)
            frame.sample_rate, frame.pts = rate, round(start_s * rate)
            packets += [(each.pts * each.time_base, each) for each in (*stream.encode(frame), *stream.encode(None))]
        packets.sort(key=lambda pair: pair[0])
        media.mux([packet for at_s, packet in packets if not skip[0] < at_s < skip[1]])
    return path
