"""The pictures that the scenes are cut from. Run as a program, this makes them for 1080p and prints the folder."""

import hashlib
import os
import subprocess
from pathlib import Path

from films import HEIGHT, WIDTH, make_film

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "framewire/art"
WALLPAPER = Path("/usr/share/backgrounds/mate/nature/TwoWings.jpg")
PHOTO = Path("/usr/share/backgrounds/mate/nature/Dune.jpg")


def make_art(
    w: int, h: int, wallpaper: Path = WALLPAPER, photo: Path = PHOTO, page: Path | None = None, film: str | None = None
) -> Path:
    """Writes the pictures that the scenes are cut from, once for each size and choice of pictures."""
    art = CACHE / hashlib.sha256(repr((w, h, wallpaper, photo, page, film)).encode()).hexdigest()[:12]
    if (art / "done").exists():
        return art
    art.mkdir(parents=True, exist_ok=True)

    def ffmpeg(source: list[object], filters: str, name: str) -> None:
        command = ["ffmpeg", "-v", "error", "-y", *source, "-vf", filters, "-frames:v", 1, "-pix_fmt", "rgb24"]
        subprocess.run([str(word) for word in (*command, art / name)], check=True)

    def cover(width: int, height: int, zoom: float = 1) -> str:
        scale = f"scale={int(width * zoom)}:{int(height * zoom)}:force_original_aspect_ratio=increase:flags=lanczos"
        return f"format=rgb24,{scale},crop={width}:{height}"

    ffmpeg(["-i", wallpaper], cover(w, h), "desktop.ppm")
    if film:
        for picture in make_film(film, CACHE).iterdir():
            if (w, h) == (WIDTH, HEIGHT):
                (art / picture.name).unlink(missing_ok=True)
                (art / picture.name).symlink_to(picture)
            else:
                ffmpeg(["-i", picture], f"scale={w}:{h}:flags=neighbor", picture.name)
    else:
        for i in range(12):
            ffmpeg(["-i", photo], cover(w + 256, h + 256, 1 + 0.004 * i), f"film-{i}.ppm")
    if page:
        enlarge = f"scale='max(iw,{w * 2 // 3})':'max(ih,{2 * h})':force_original_aspect_ratio=increase"
        ffmpeg(["-i", page], f"format=rgb24,{enlarge},crop={w * 2 // 3}:ih:0:0", "page.ppm")
    else:
        words = Path("/usr/share/common-licenses/GPL-3").read_text().split() * 12
        lines = [" ".join(words[i:i + w // 80]) for i in range(0, len(words), w // 80)][: h * 7 // 18]
        (art / "page.txt").write_text("\n".join(lines))
        font = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
        text = f"drawtext=fontfile={font}:textfile={art / 'page.txt'}:expansion=none:fontsize=15:line_spacing=3"
        canvas = f"color=0xfafafa:s={w * 2 // 3}x{h * 7},format=rgb24"
        ffmpeg(["-f", "lavfi", "-i", canvas], f"{text}:fontcolor=0x202020:x=12:y=8", "page.ppm")
    (art / "done").touch()
    return art


if __name__ == "__main__":
    print(make_art(1920, 1080))
