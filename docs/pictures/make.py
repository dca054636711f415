"""Draw the manual's pictures with tilework itself. The screenshot needs Chromium on the PATH."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import tilework as tw

HERE = Path(__file__).parent
TILEWORK = (sys.executable, "-m", "tilework")
EDGES = "abCA", "BcaB", "aCbC", "cAbb", "ABca", "BaaB", "BcAc", "CbbC", "ACcB"
EDGE_PUZZLE = ",".join(f"monomino@{marks}:1" for marks in EDGES)
PICTURES = {
    "tiles.svg": "tiles",
    "fibonacci.svg": "list 2x4",
    "mutilated.svg": "solve 8x8 --hole 0,0 --hole 7,7",
    "modular.svg": "solve 10x10 -t T4",
    "pentominoes.svg": "solve 8x8 -t pentominoes:1 --hole 3,3 --hole 3,4 --hole 4,3 --hole 4,4",
    "cubes.png": "sample hexagon:12 --seed 1",
    "hexiamonds.svg": "solve 6x6 -t hexiamonds:1",
    "edges.svg": "solve 3x3 --rule meet:a/A --rule meet:b/B --rule meet:c/C -t " + EDGE_PUZZLE,
    "loop.svg": "sample 6x12 --hole 2,3 --hole 3,7 -t pipes --rule loop --seed 1",
    "arctic.png": "sample aztec:100 --seed 1",
    "patch.svg": "plane -t .XXX/XX.X/X...",
    "rings.svg": "plane -t XXXXX/X...X",
    **{f"level-{n}.svg": f"solve 8x8 -t L3 --hole 1,5 --depth {n}" for n in (1, 2, 3)},
}

for name, line in PICTURES.items():
    subprocess.run([*TILEWORK, *line.split(), "-o", HERE / name], check=False)
plan = np.ones((28, 48), bool)
plan[:10, 30:] = plan[12:16, 12:16] = False
floor = tw.sample(plan, "1x1,1x2:20%,2x2:40%,2x3:30%", rules="tatami", approx=True, seed=1)
floor.save(HERE / "floor.svg", parts=True)
for name, factor in (("arctic.png", 4), ("cubes.png", 2)):
    Image.open(HERE / name).reduce(factor).quantize(32).save(HERE / name)

serve = [*TILEWORK, "serve", "--port", "0", "--no-browser"]
with (
    subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server,
    sync_playwright() as playwright,
):
    try:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1200, "height": 780})
        page.goto(server.stdout.readline().strip() + "#chessboard?order=5&hole=9,20")
        page.wait_for_selector("#chess-canvas[data-pieces]")
        page.screenshot(path=HERE / "explorer.png")
    finally:
        server.send_signal(signal.SIGINT)
