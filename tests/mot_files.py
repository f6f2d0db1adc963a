"""Writing small MOTChallenge files."""


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def standing(track_id, frames, x_px=0, tail=(1, 1, 1)):
    return [(frame, track_id, x_px, 0, 40.5, 100, *tail) for frame in frames]


def write_sequence(folder, rows, length):
    write_rows(folder / "gt/gt.txt", rows)
    (folder / "seqinfo.ini").write_text(f"[Sequence]\nframeRate=30\nseqLength={length}\n")
    return folder
