"""The parts of the Windows installer that need no Windows. `scripts.windows_check` tries the whole under Wine."""

import re
import tomllib
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from edge.site import installed
from scripts.build_windows import contents, licences, memvoice_windows
from scripts.build_windows.runtime import ROOT
from shared.exchange import keys
from shared.model_file import Results
from shared.runtime.errors import InputError
from tests.edge.test_models import PUBLIC, signed

FOLDER = r"C:\Users\Zoë Ward\memvoice"


@pytest.fixture
def carry(tmp_path, monkeypatch):
    """Build with this signed model, and go over to the laptop."""

    def build(content):
        monkeypatch.setenv("MEMVOICE_HOME", str(tmp_path / "builder"))
        keys.trust(PUBLIC)
        (tmp_path / "sent.memvoice").write_bytes(content)
        contents.add_site_model(tmp_path / "python", tmp_path / "sent.memvoice")
        monkeypatch.setenv("MEMVOICE_HOME", str(tmp_path / "laptop"))

    monkeypatch.setattr(memvoice_windows, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(memvoice_windows, "_set_on_path", lambda present: None)
    return build


def test_a_carried_model_is_the_default_and_an_upgrade_brings_back_no_revoked_key(carry):
    carry(signed())
    memvoice_windows.install()
    assert installed.find_model(None).name == "first"
    installed.revoke_key(PUBLIC.name)
    memvoice_windows.install()
    assert (keys.trusted_keys(), installed.find_model(None)) == ([], None)


@pytest.mark.parametrize(
    "unfit", [{"simulated": True}, {"recipe": None}, {"results": Results(0.5, (0.4, 0.6), 0.5, 40)}]
)
def test_a_model_that_would_score_no_visit_is_not_carried(carry, unfit):
    with pytest.raises(InputError, match=r"real interviews|no one"):
        carry(signed(**unfit))


@given(st.text(r"C:\%a ;", min_size=1, max_size=3000))
def test_the_path_gains_one_entry_and_ends_as_it_began(path):
    once = memvoice_windows.with_entry(path, FOLDER, True)
    assert memvoice_windows.with_entry(once, FOLDER, True) == once == f"{path};{FOLDER}"
    assert memvoice_windows.with_entry(once, FOLDER.upper(), False) == path


def test_the_licences_credit_subtlex_and_name_the_gpl_codecs(tmp_path):
    terms = licences.gather(tmp_path, {})
    assert all(name in terms for name in ("SUBTLEX", "Brysbaert", "x264", "x265", "GPL 3"))


def test_the_manuals_git_address_has_the_host_that_an_old_pip_needs():
    (line,) = re.findall(r'pip install "(.* @ .*)"', (ROOT / "docs" / "install.md").read_text("utf-8"))
    assert urlsplit(Requirement(line).url).netloc == "localhost"


def test_no_ctranslate2_that_needs_pkg_resources_can_be_installed():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    (needed,) = (each for each in map(Requirement, extras["edge"]) if each.name == "ctranslate2")
    assert not list(needed.specifier.filter(["4.5.0", "4.6.0", "4.6.1"]))
