"""Pictures, in each format."""

import io
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import run, seeds
from PIL import Image

import tilework as tw
from tilework.render import colours, png, scenes, terminal, views
from tilework.render.sheets import arrange

SVG = "{http://www.w3.org/2000/svg}"


def test_outlines_enclose_exactly_each_piece():
    tiling = tw.solve("3x6", "XXX/X.X/XXX:1,X.X:1,monomino:2,L3")
    areas = []
    for _, _, loops in scenes.outlines(views.scene(tiling)):
        sides = [pair for loop in loops for pair in zip(loop, loop[1:] + loop[:1], strict=True)]
        areas.append(sum(a[1] * b[0] - a[0] * b[1] for a, b in sides) / 2)
    assert areas == [len(own.cells) for own in tiling.placements]


def test_svg_has_an_outline_for_each_piece():
    tw.solve("6x10", "pentominoes:1").save("out.svg")
    paths = ElementTree.parse("out.svg").findall(f".//{SVG}path")
    assert len({own.get("fill") for own in paths}) == 12
    assert [own.get("d").count("z") for own in paths] == [1] * 12


def test_png_shows_each_cell_in_its_colour():
    scene = views.scene(tw.sample("aztec:4", seed=1))
    image = Image.open(io.BytesIO(png.draw(arrange([scene]))))
    for row, col in np.ndindex(8, 8):
        assert image.getpixel((36 + 48 * col, 36 + 48 * row)) == colours.rgb_of(
            scene.colour_at((row, col))
        )


def test_the_four_domino_classes_freeze_the_corners():
    scene = views.scene(tw.sample("aztec:60", seed=1), "orientation")
    corners = [scene.labels[:4], scene.labels[-4:], scene.labels[:, :4], scene.labels[:, -4:]]
    assert sorted(tuple(set(scene.classes[own[own >= 0]])) for own in corners) == [
        (0,),
        (1,),
        (2,),
        (3,),
    ]


@pytest.mark.parametrize("seed", seeds(5))
def test_neighbours_differ(seed):
    labels = tw.sample(tw.board("4x8", wrap="cols"), "monomino,L3", seed=seed).labels
    shown = colours.contrast(labels, tw.board(labels >= 0, wrap="cols"))[labels]
    for ours, theirs in ((np.s_[1:], np.s_[:-1]), (np.s_[:], np.s_[:, np.arange(-1, 7)])):
        assert np.array_equal(shown[ours] == shown[theirs], labels[ours] == labels[theirs])


def test_colour_by_depth():
    scene = views.scene(tw.solve(tw.board("16x16", holes=[(3, 5)]), "L3"), "depth")
    assert np.bincount(scene.classes).tolist() == [1, 4, 16, 64]
    assert run("solve 4x4 --color-by depth").status == 2


def test_sheets_heat_maps_and_certificates():
    assert run("list 3x4 -o sheet.svg").status == 0
    assert len(ElementTree.parse("sheet.svg").findall(f"{SVG}g")) == 11
    assert run("heatmap 2x3").out.startswith("domino as XX, in %\n 33 67 33\n")
    assert run("solve 8x8 --hole 0,0 --hole 7,7 -o why.svg").status == 1
    notes = [own.text for own in ElementTree.parse("why.svg").iter(f"{SVG}text")]
    assert (notes.count("1"), notes.count("-1")) == (32, 30)


def test_what_users_type_stays_text():
    label = r"<script>\input{x}&%"
    assert (
        run(f"tiles '{label}=L3' -o tile.svg").status
        == run(f"tiles '{label}=L3' -o tile.tex").status
        == 0
    )
    assert [own.text for own in ElementTree.parse("tile.svg").iter(f"{SVG}text")] == [label]
    assert (
        r"\textless{}script\textgreater{}\textbackslash{}input\{x\}\&\%"
        in Path("tile.tex").read_text()
    )


def test_boxes_show_as_layers():
    assert views.scene(tw.solve("3x2x2")).labels.shape == (2, 8)
    assert str(tw.solve("3x2x2")).count("//") == 2


def test_colour_codes_only_add_colour():
    scene = views.scene(tw.solve("2x4"))
    coloured = terminal.draw(scene, colour=True)
    assert "\x1b[48;5;" in coloured
    assert re.sub(r"\x1b\[[0-9;]*m| ", "", coloured) == terminal.draw(scene, colour=False)


def test_notebooks_get_pictures():
    for own in (tw.board("aztec:2"), tw.tile("F5"), tw.solve("4x4")):
        assert ElementTree.fromstring(own._repr_svg_()).find(f".//{SVG}path") is not None
    assert tw.board("2^60x2^60")._repr_svg_() is None
    assert tw.sample("aztec:80")._repr_png_().startswith(b"\x89PNG")
    assert "a(k) = a(k-1) + a(k-2)" in tw.recurrence("2xN")._repr_latex_()


def test_a_failed_save_leaves_the_old_file(monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("out.png").write_text("precious")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(tw.InputError, match="No space"):
        tw.solve("4x4").save("out.png")
    assert [(own.name, own.read_text()) for own in Path().iterdir()] == [("out.png", "precious")]


def test_a_long_heat_map_keeps_its_numbers():
    assert run("heatmap 2x501").out.splitlines()[1].startswith(" 38 62 53")


def test_layers_are_divided():
    assert run("tiles X/.//X/X -o solid.svg").status == run("tiles X.X/..X -o flat.svg").status == 0
    assert "dasharray" in Path("solid.svg").read_text()
    assert "dasharray" not in Path("flat.svg").read_text()


def test_outputs_keep_to_their_readers_limits():
    run("solve 2x17000 -o wide.svg")
    assert int(ElementTree.parse("wide.svg").getroot().get("width")) <= 32_767
    run(f"recurrence 2xN -t {'é' * 900}=domino --matrix m.mtx")
    assert max(map(len, Path("m.mtx").read_bytes().splitlines())) <= 1024
    assert "term 4786 has 1,001 digits" in run("sequence 2xN --start 4780 --terms 9 --bfile").err
    assert "| 2710 is the cell 0,0,10000\n" in run("export 1x1x10001").out


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page():
    label = "αΩé中ß"
    parts = [
        run("recurrence 8xN --format latex").out,
        run(f"recurrence 4xN -t {label * 3}=L3,O4 --format latex --coupled").out,
        run("recurrence 3xN -t O4 --format latex").out,
        run(f"recurrence 1xN -t monomino,domino:{80} --format latex").out,
        run("recurrence 7xN -t mosaic --format latex").out,
    ]
    for line in (f"tiles {label}=L3,soma", "solve 40x60", "heatmap 3x4", "solve 1x17000 -t 1x1000"):
        run(line + " -o picture.tex")
        parts.append(r"\noindent" + Path("picture.tex").read_text())
    preamble = r"\documentclass{article}\usepackage{amsmath,tikz}\begin{document}"
    Path("all.tex").write_text("\n\n".join([preamble, *parts, r"\end{document}"]))
    done = subprocess.run(["pdflatex", "-halt-on-error", "all"], input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Overfull" not in done.stdout
