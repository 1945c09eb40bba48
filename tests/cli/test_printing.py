import pytest
from click.testing import CliRunner

from tablecam.cli import tablecam
from tests.printing.pages import find_tags, text_of


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(tablecam, ["print", *line.split()], catch_exceptions=False)


def test_tags_skip_17_and_say_so(run, tmp_path):
    result = run("tags --ids 16-18,30 --studs 4 -o out.pdf --paper Letter")
    assert "Tag 17 is left out" in result.output
    tags = find_tags((tmp_path / "out.pdf").read_bytes())
    assert {tag.id: round(tag.size_mm) for tag in tags} == {16: 24, 18: 24, 30: 24}


@pytest.mark.parametrize(
    ("line", "words"),
    [("anchors", "near left"), ("anchors --ids 4", "spare"), ("board", "Calibration board")],
)
def test_sheets_are_named_after_their_command(run, tmp_path, line, words):
    assert run(line).exit_code == 0
    assert words in text_of((tmp_path / f"{line.split()[0]}.pdf").read_bytes())


def test_a_fleet_is_printed_and_its_file_left_alone(run, tmp_path):
    content = 'rules = "measure-only"\nunits = [{ name = "Аврора" }]'.encode()
    (tmp_path / "fleet.toml").write_bytes(content)
    assert "Аврора: Tag 40" in run("fleet fleet.toml --ids 40-49").output
    assert [tag.id for tag in find_tags((tmp_path / "fleet.pdf").read_bytes())] == [40]
    assert "would replace" in run("fleet fleet.toml -o fleet.toml").output
    assert (tmp_path / "fleet.toml").read_bytes() == content


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("tags --ids ten", "10-21,30"),
        ("board -o no/such.pdf", "Cannot write"),
        ("fleet no.toml", "Cannot read"),
    ],
)
def test_failures_are_one_message_and_no_file(run, tmp_path, line, words):
    result = run(line)
    assert result.exit_code == 1
    assert words in result.output
    assert not list(tmp_path.iterdir())
