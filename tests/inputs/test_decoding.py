"""Short lists in the encodings that spreadsheets write."""

import pytest

from sim.errors import InputError
from sim.inputs.decoding import decode, encoding_guess
from sim.inputs.files import UserFile
from sim.loading.variants import make_variant
from tests.script.tables import write_script

WESTERN = ["Dragão,Poção,Ladrão,Maçã,Herói", "König,Bär,Mühle,Straße,Löwe", "Épée,Château,Forêt,Élève,Maître"]
LISTS = [
    *((names, encoding) for names in WESTERN for encoding in ("cp1252", "cp850", "mac_roman")),
    (WESTERN[0], "cp860"),
    (WESTERN[1], "cp437"),
    ("Dragon’s Lair,King’s Court", "cp1252"),
    ("Żołnierz,Książę,Łucznik,Świątynia", "cp1250"),
    ("Рыцарь,Замок,Деревня,Кузница", "cp1251"),
    ("Δράκος,Ιππότης,Κάστρο", "cp1253"),
    ("ドラゴン,騎士,城,村", "cp932"),
    ("巨龙,骑士,城堡,村庄", "gb18030"),
]


@pytest.mark.parametrize(("names", "encoding"), LISTS)
def test_a_list_is_read_with_a_word_to_check(names, encoding):
    text = "name,cost\n" + "".join(f"{name},1\n" for name in names.split(","))
    file = UserFile("a.csv", text.replace("\n", "\r\n").encode(encoding))
    assert decode(file) == text
    assert f"as in {names.split(',')[0].split()[0]!r}" in encoding_guess(file)


@pytest.mark.parametrize(
    "content", [b"", b"name\nHut\n", "name\nPão\n".encode(), "name\nPão\n".encode("utf-16")]
)
def test_unicode_needs_no_check(content):
    assert encoding_guess(UserFile("a.csv", content)) == ""


def test_an_accent_at_the_end_of_a_long_file_counts():
    text = "name,cost\n" + "Hut,1\n" * 50_000 + "Dragão,2\n"
    assert decode(UserFile("a.csv", text.encode())) == text


def test_a_mixture_of_encodings_shows_its_garbled_word():
    file = UserFile("a.csv", "name\nAção\n".encode() + "Pão\n".encode("cp1252"))
    assert "'AÃ§Ã£o'" in encoding_guess(file)


def test_a_misread_name_cannot_change_a_game(tmp_path):
    path = write_script(tmp_path, 'me.score = game.box.count(name="Crème")')
    (tmp_path / "small.csv").write_text("name,value\nCrčme,1\nMill,2\n", encoding="utf-8")
    with pytest.raises(InputError, match="Crème"):
        make_variant(path)
