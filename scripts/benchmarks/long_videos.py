"""Long videos made of short ones."""

from pathlib import Path

import av


def looped(clip: Path, repeats: int, scratch: Path) -> Path:
    """Copy the clip's packets into one file, several times over."""
    path = scratch / f"looped-{repeats}.mp4"
    with av.open(str(path), "w") as output:
        for turn in range(repeats):
            with av.open(str(clip)) as source:
                video = source.streams.video[0]
                target = output.streams[0] if turn else output.add_stream_from_template(video)
                packets = [packet for packet in source.demux(video) if packet.size]
                length = max(p.pts for p in packets) - packets[0].dts + packets[0].duration
                for packet in packets:
                    packet.pts += turn * length
                    packet.dts += turn * length
                    packet.stream = target
                    output.mux(packet)
    return path
