"""The page, the forum's zip and the animation, from games of every kind and release."""

import io
import re
import shutil
import zipfile
from base64 import b64decode
from itertools import islice

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from markdown_it import MarkdownIt
from PIL import Image

from tablecam.cli import tablecam
from tablecam.cli.simulate import _exported
from tablecam.computer.simulation import play_out
from tablecam.games import rules_for, rules_ids
from tablecam.play.exports import read_export
from tablecam.play.gamefile import ready_game
from tablecam.play.pictures import PictureFacts, WholePicture
from tablecam.play.saved_games import SavedGames
from tablecam.report import contents
from tablecam.report.chronicle import chronicle_of
from tablecam.report.forms import make_report
from tablecam.report.forum import as_forum_zip, markdown_text
from tablecam.report.page import as_html
from tests.formats.samples import FIRST_SET
from tests.report.battles import duel, jpeg

ODD_NAMES = ("<script>alert(1)</script>", "[b]*Ж*|[url=x]y[/url] 🚀", "1. # a_b_ `c` &amp; ![d](e)")
CAPTION = '"><img src=x>\n\n# [/i][img]x[/img] **Ура** www.example.org'
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def page_of(html):
    return BeautifulSoup(html, "html.parser")


def pictures_in(page):
    sources = (image["src"].removeprefix("data:image/jpeg;base64,") for image in page("img"))
    return [Image.open(io.BytesIO(b64decode(source, validate=True))) for source in sources]


def add_picture(game, content, **facts):
    facts = PictureFacts(revision=game.match.now.revision, **facts)
    game.match.album.add(WholePicture(facts=facts, jpeg=content), game.match.undone)


def add_table_picture(game, content):
    state = game.match.now.state
    models_mm = {unit.id: state.table_from_game(unit.pose).at for unit in state.units}
    bounds_mm = (-2000, -2000, 4000, 4000)
    add_picture(game, content, occasion="loss", map="main", bounds_mm=bounds_mm, models_mm=models_mm)


def is_on_the_green_photo(figure):
    image = Image.open(io.BytesIO(figure.jpeg))
    red, green, blue = image.getpixel((image.width - 2, image.height - 2))
    return green > 80 and max(red, blue) < 30


@pytest.mark.parametrize("rules_id", [each for each in rules_ids() if rules_for(each).tactics_type])
def test_each_game_gets_a_page_with_its_forces_and_no_ordnance(rules_id):
    rules = rules_for(rules_id)
    start = ready_game(rules, "scenarios", "demo")
    log = list(islice(play_out(rules, start, dict.fromkeys(start.all_sides, "easy"), "1"), 14))
    page = page_of(make_report(_exported(start, log), "game.json", "html"))
    assert {name.text for name in page.select(".forces b")} == {u.name for u in start.units if u.side}
    assert page.select(".chapter img")
    assert all(picture.format == "JPEG" for picture in pictures_in(page))
    assert not page.select("script, [href]:not([href^='data:'])")


def test_every_save_of_the_first_release_gets_a_report_from_its_maps_and_words(tmp_path):
    saved_games = SavedGames(shutil.copytree(FIRST_SET / "data/games", tmp_path / "games"))
    pages = {
        game.id: page_of(make_report(saved_games.export(game.id), game.id, "html"))
        for game in saved_games.games()
    }
    assert len(pages) == 7
    assert all(page.select(".chapter img") and "Tea break ☕" in page.text for page in pages.values())
    assert "Gun car was the deadliest, and accounted for Bart." in pages["territory"].text
    assert "Damage 59 against armor 20" in pages["deep-space"].select_one(".highlights").text
    moved = chronicle_of(read_export(saved_games.export("measure-only"), "")[0]).units
    assert {unit.name: round(unit.distance_mm / 25.4, 1) for unit in moved}["Red Tank"] == 8.5


def test_a_game_that_has_not_begun_has_a_report_in_every_form(battle):
    export_file = battle(rules_for("deep-space").state_type(rules="deep-space")).export_file
    assert "The battle has yet to begin." in page_of(make_report(export_file, "", "html")).text
    assert Image.open(io.BytesIO(make_report(export_file, "", "gif"))).n_frames == 2


def test_names_and_captions_stay_text_in_every_form(battle):
    side, vega, rook = ODD_NAMES
    game = battle(duel(side, vega, rook, name=vega))
    game.fire("v", "r", destroys=True)
    game.act({"type": "note", "text": CAPTION})
    add_picture(game, jpeg(), occasion="close-up", caption=CAPTION, author=side)
    report = contents.contents_of(game.export)
    archive = zipfile.ZipFile(io.BytesIO(as_forum_zip(report)))
    typed = [*ODD_NAMES, " ".join(CAPTION.split())]

    page, markdown = page_of(as_html(report)), page_of(MARKDOWN.render(archive.read("report.md").decode()))
    for shown in (page, markdown):
        assert all(text in shown.text for text in typed)
        assert len(shown("img")) == len(report.figures)
        assert not shown.select("script, a, code")
    assert {image["src"] for image in markdown("img")} == {n for n in archive.namelist() if n.endswith("jpg")}

    bbcode = archive.read("bbcode.txt").decode()
    assert all(text in bbcode.replace("［", "[").replace("］", "]") for text in typed)
    assert set(re.findall(r"\[/?(.*?)\]", bbcode)) == {"b", "i", "u", "img", "list", "*"}
    assert bbcode.count("[img]") == len(report.figures)
    assert bbcode.count("[b]") == bbcode.count("[/b]")
    assert Image.open(io.BytesIO(make_report(game.export_file, "", "gif"))).is_animated


@pytest.mark.parametrize("text", ["- a", "+ a", "> a", "12) a", "---", "~~a~~", "a\\", "<b>", "&lt;", "a|b"])
def test_markdown_reads_escaped_text_as_it_was_typed(text):
    paragraph = page_of(MARKDOWN.render(markdown_text(text))).p
    assert paragraph.contents == [text]


def test_a_report_in_mid_game_is_the_same_whatever_a_side_keeps_secret(battle):
    def reports(credits, ore):
        game = battle(ready_game(rules_for("deep-space"), "scenarios", "campaign"))
        game.act({"type": "start-battle"}, overrule=True, rolls=[6, 5, 4, 3, 2])
        books = {"accounts": [{"side": "red", "credits": credits}]}
        game.act({"type": "edit-game", "changes": {"books": books}})
        cargo = {"aboard": {"cargo": {"ore": ore}}}
        told_to_red = game.act({"type": "edit-unit", "unit": "Packhorse", "changes": cargo}).lines[-1]
        assert told_to_red.only_for == ("red",)
        export = game.export
        export.entries[-1] = export.entries[-1].model_copy(update={"time": "2030-01-01T12:00:00+00:00"})
        report = contents.contents_of(export)
        archive = zipfile.ZipFile(io.BytesIO(as_forum_zip(report)))
        return as_html(report), [archive.read(name) for name in archive.namelist()]

    rich, poor = reports(918_273, 7_364_519), reports(1, 2)
    assert b"Packhorse is edited" in rich[0]
    assert rich == poor


def test_a_round_is_drawn_on_its_photo_unless_that_was_undone_outdated_or_damaged(battle):
    game = battle(duel())

    def shows_the_photo():
        return is_on_the_green_photo(contents.contents_of(game.export).chapters[0].maps[0])

    game.act({"type": "note", "text": "Ready"})
    game.fire("v", "r", destroys=False)
    add_table_picture(game, jpeg())
    assert shows_the_photo()
    game.act({"type": "undo"})
    assert not shows_the_photo()
    game.act({"type": "redo"})
    for unit in ("v", "r"):
        game.act({"type": "place", "unit": unit, "at": [20, 5 if unit == "v" else 35]}, overrule=True)
    assert not shows_the_photo()
    add_table_picture(game, jpeg(size=(800, 600))[:-2000])
    assert not shows_the_photo()


def test_pictures_shrink_to_the_reports_budget_and_carry_no_notes(battle, monkeypatch):
    monkeypatch.setattr(contents, "PICTURES_BUDGET_BYTES", 40_000)
    game, noise, exif = battle(duel()), io.BytesIO(), Image.Exif()
    exif[0x010E] = "At 12 Secret Street"
    Image.effect_noise((400, 300), 80).save(noise, "JPEG", exif=exif, comment=b"Secret Street")
    add_picture(game, noise.getvalue(), occasion="close-up")
    figures = contents.contents_of(game.export).figures
    assert sum(len(figure.jpeg) for figure in figures) <= 40_000 < len(noise.getvalue())
    assert not any(b"Secret" in figure.jpeg for figure in figures)


def test_the_command_writes_each_form_and_names_what_it_cannot_use(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FIRST_SET / "export.json", "game.html")

    def report(*arguments):
        return CliRunner().invoke(tablecam, ["report", *map(str, arguments)])

    assert report("game.html", "-o", "a.html", "-o", "a.ZIP", "-o", "a.gif").exit_code == 0
    assert "Anvil" in page_of((tmp_path / "a.html").read_text("utf-8")).text
    assert "bbcode.txt" in zipfile.ZipFile("a.ZIP").namelist()
    with Image.open("a.gif") as animation:
        assert animation.is_animated
    for arguments, cause in (
        (("game.html", "-o", "game.html"), "would replace"),
        (("game.html", "-o", "a.pdf"), ".html, .zip or .gif"),
        ((FIRST_SET / "game.toml",), "not an exported game"),
        ((FIRST_SET / "data/games/territory.sqlite",), "not an exported game"),
        (("missing.json",), "Cannot read"),
    ):
        failure = report(*arguments)
        assert (failure.exit_code, cause in failure.output) == (1, True), failure.output
