"""Films for the scenes `game` and `video`: real games, and the contents that are hardest for a sender.

Each film is a folder of 1920x1080 pictures, made once, and holds more than fits in a viewer's tile cache.
"""

import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import harness

WIDTH, HEIGHT, FRAMES = 1920, 1080, 48
TEXT = Path("/usr/share/common-licenses/GPL-3")
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
SPECKS = 2100

Pictures = Iterator[bytes]


def minetest(home: Path) -> str:
    """The player turns on the spot in a generated world."""
    settings = {
        "screen_w": WIDTH, "screen_h": HEIGHT, "fixed_map_seed": 7, "mg_name": "v6", "viewing_range": 80,
        "enable_sound": "false", "enable_damage": "false", "pause_on_lost_focus": "false", "world_start_time": 11000,
    }
    (home / "settings").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    mod = home / "world/worldmods/turn"
    mod.mkdir(parents=True)
    (home / "world/world.mt").write_text("gameid = minetest\n")
    (mod / "init.lua").write_text(
        "minetest.register_globalstep(function() for _, player in ipairs(minetest.get_connected_players()) do\n"
        "  player:set_look_horizontal(minetest.get_us_time() / 2e7) end end)\n"
    )
    return "/usr/games/minetest --go --name bench --world world --config settings"


def neverball(home: Path) -> str:
    """The camera flies through a level behind the title screen."""
    (home / ".neverball").mkdir()
    (home / ".neverball/neverballrc").write_text(f"width {WIDTH}\nheight {HEIGHT}\n")
    return "/usr/games/neverball"


def supertux(home: Path) -> str:
    """A level scrolls by in several layers behind the menu."""
    (home / "config").write_text("(supertux-config (disable_network #t) (do_release_check #f))\n")
    return f"/usr/games/supertux2 --userdir . --geometry {WIDTH}x{HEIGHT} --disable-sound --disable-music"


# name: (what prepares a home folder and gives the command, seconds until the game has started)
GAMES: dict[str, tuple[Callable[[Path], str], int]] = {
    "voxel": (minetest, 30), "ball": (neverball, 12), "tux": (supertux, 12),
}


def ffmpeg(options: str, *more: str, source: bytes | None = None) -> bytes:
    command = ["ffmpeg", "-v", "error", *options.split(), *more, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    return subprocess.run(command, input=source or b"", stdout=subprocess.PIPE, check=True, timeout=300).stdout


def split(pixels: bytes) -> Pictures:
    size = 3 * WIDTH * HEIGHT
    return (pixels[start:start + size] for start in range(0, len(pixels), size))


def play(game: str) -> Pictures:
    prepare, seconds = GAMES[game]
    with tempfile.TemporaryDirectory() as home, harness.xvfb(f"{WIDTH}x{HEIGHT}") as (_, display):
        env = {"PATH": os.environ["PATH"], "HOME": home, "DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
        quiet = subprocess.DEVNULL
        with harness.started(prepare(Path(home)).split(), cwd=home, env=env, stdout=quiet, stderr=quiet):
            time.sleep(seconds)
            grab = f"-f x11grab -draw_mouse 0 -framerate 10 -video_size {WIDTH}x{HEIGHT} -i {display}"
            return split(ffmpeg(f"{grab} -vf mpdecimate -fps_mode passthrough -frames:v {FRAMES}"))


def page(number: int) -> bytes:
    words = (TEXT.read_text().split() * 2)[97 * number:]
    with tempfile.NamedTemporaryFile("w") as text:
        text.write("\n".join(" ".join(words[start:start + 38]) for start in range(0, 38 * 60, 38)))
        text.flush()
        draw = f"drawtext=fontfile={FONT}:textfile={text.name}:expansion=none:fontsize=15:line_spacing=3:x=12:y=8"
        return ffmpeg(f"-f lavfi -i color=0xfafafa:s={WIDTH}x{HEIGHT},format=rgb24 -vf {draw} -frames:v 1")


def blocks(seed: int, width: int, height: int, side: int) -> list[bytes]:
    """Rows of pixel art: square blocks in sixteen colours."""
    dice = random.Random(seed)
    palette = [random.Random(number).randbytes(3) * side for number in range(16)]
    rows = [b"".join(dice.choices(palette, k=width // side)) for _ in range(height // side)]
    return [row for row in rows for _ in range(side)]


def pixel_art() -> Pictures:
    return (b"".join(blocks(frame, WIDTH, HEIGHT, 6)) for frame in range(FRAMES))


def panning() -> Pictures:
    """A far and a near layer pass at different speeds, under forty sprites."""
    far, near, sprite = blocks(1, 2 * WIDTH, 600, 12), blocks(2, 2 * WIDTH, HEIGHT - 600, 6), blocks(3, 48, 48, 4)
    for frame in range(FRAMES):
        layers = [(far, 3 * frame), (near, 10 * frame)]
        rows = [bytearray(row[3 * x:3 * (x + WIDTH)]) for layer, x in layers for row in layer]
        for number in range(40):
            x, y = (number * 433 + frame * (number % 7)) % (WIDTH - 48), (number * 277 + frame * 2) % (HEIGHT - 48)
            for row, pixels in zip(rows[y:], sprite):
                row[3 * x:3 * (x + 48)] = pixels
        yield b"".join(rows)


def noise() -> Pictures:
    return (random.Random(frame).randbytes(3 * WIDTH * HEIGHT) for frame in range(FRAMES))


def specks() -> Pictures:
    background, dice = page(0), random.Random(0)
    for _ in range(FRAMES):
        picture = bytearray(background)
        for pixel in dice.sample(range(WIDTH * HEIGHT), SPECKS):
            picture[3 * pixel:3 * pixel + 3] = dice.randbytes(3)
        yield bytes(picture)


def pages() -> Pictures:
    return map(page, range(FRAMES))


def fade() -> Pictures:
    desktop = page(0)
    return (desktop.translate(bytes(level * (64 - frame) // 64 for level in range(256))) for frame in range(FRAMES))


HARD_CONTENT: dict[str, Callable[[], Pictures]] = {
    "pixel-art": pixel_art, "panning": panning, "noise": noise, "specks": specks, "pages": pages, "fade": fade,
}
NAMES = [*GAMES, *HARD_CONTENT]


def make_film(name: str, cache: Path) -> Path:
    folder = cache / name
    if not (folder / f"film-{FRAMES - 1}.ppm").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for number, pixels in enumerate(play(name) if name in GAMES else HARD_CONTENT[name]()):
            (folder / f"film-{number}.ppm").write_bytes(f"P6 {WIDTH} {HEIGHT} 255\n".encode() + pixels)
    return folder
