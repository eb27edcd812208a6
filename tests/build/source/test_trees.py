import hashlib
import shutil

import pytest

from specmonkey.build import ensure_shell, ensure_source, packages, resources
from specmonkey.errors import UserError


def test_the_newest_cached_archive_serves_offline_and_is_unpacked_once(box):
    box.write_firefox({"browser/config/version.txt": "153.10.0\n"})
    box.archive(box.cache / "downloads/firefox-153.10.0esr.source.tar.xz")
    (box.cache / "downloads/firefox-esr_154.0esr.orig.tar.xz").write_text("another major")
    (box.cache / "downloads/firefox-esr_153.11.0esr.orig.tar.xz.partial").write_text("half")
    tree = ensure_source()
    assert (tree.path, tree.version) == (box.source, "153.10.0")
    shutil.rmtree(box.cache / "downloads")
    assert ensure_source() == tree


def test_a_broken_off_unpack_is_done_again(box):
    (box.tree / "unpacking/half").mkdir(parents=True)
    assert (ensure_source().path / "js/src/Ion.cpp").is_file()
    assert not (box.tree / "unpacking").exists()


@pytest.mark.parametrize("is_archive", [False, True])
def test_own_source_gets_its_own_tree_and_is_never_changed(empty, tmp_path, is_archive):
    given = empty.archive(tmp_path / "in/a b:c.tar.xz") if is_archive else empty.firefox
    empty.write_firefox({".git/HEAD": "ref", "obj-x86_64/big.o": ""})
    watched = given.parent if is_archive else given
    before = empty.snapshot(watched)
    shell = ensure_shell(given)
    assert "hook" in shell.path.read_text()
    assert shell.source.path != empty.source
    assert not (shell.source.path / ".git").exists()
    assert not (shell.source.path / "obj-x86_64").exists()
    assert empty.snapshot(watched) == before


def test_a_change_to_own_source_reaches_the_shell(empty):
    first = ensure_shell(empty.firefox)
    assert ensure_shell(empty.firefox) == first
    empty.edit(empty.firefox / "js/src/Ion.cpp", "\n30\n", "\ntheirs\n")
    second = ensure_shell(empty.firefox)
    assert "theirs" in second.path.read_text() and "hook" in second.path.read_text()
    assert "theirs" not in first.path.read_text()


def test_a_change_to_own_source_does_not_cost_edits_in_its_copy(empty):
    edited = ensure_source(empty.firefox).path / "js/src/Wasm.cpp"
    edited.write_text("mine\n")
    empty.write_firefox({"new.txt": ""})
    with pytest.raises(UserError, match=r"has edits: js/src/Wasm\.cpp"):
        ensure_source(empty.firefox)
    assert edited.read_text() == "mine\n"


def test_another_major_is_refused(empty, tmp_path):
    empty.write_firefox({"browser/config/version.txt": "1530.1\n"})
    named = tmp_path / "firefox-140.3.0esr.source.tar.xz"
    named.write_text("refused by its name, unread")
    for given in (empty.firefox, empty.archive(tmp_path / "src.tar.xz"), named):
        with pytest.raises(UserError, match=r"holds Firefox (1530.1|140.3.0), .* for 153"):
            ensure_source(given)
    assert not list(empty.cache.rglob("mach"))


def test_what_is_not_source_is_refused(empty, tmp_path):
    cut = empty.archive(tmp_path / "cut.tar.xz")
    cut.write_bytes(cut.read_bytes()[:200])
    for given, cause in [
        (tmp_path / "absent", "does not exist"),
        (empty.project, "is not Firefox's source"),
        (cut, "could not be unpacked"),
    ]:
        with pytest.raises(UserError, match=cause):
            ensure_source(given)


def test_a_cache_inside_own_source_is_refused(empty, monkeypatch):
    monkeypatch.setenv("SPECMONKEY_CACHE", str(empty.firefox / "cache"))
    with pytest.raises(UserError, match="must stay unchanged"):
        ensure_source(empty.firefox)
    assert not (empty.firefox / "cache").exists()


def test_a_full_disk_is_named_before_unpacking(box, monkeypatch):
    monkeypatch.setattr(resources, "free_disk", lambda folder: resources.GIB)
    with pytest.raises(UserError, match=r"needs 6 GiB, .* 1\.0 GiB free"):
        ensure_source()


@pytest.fixture
def mozilla_site(publish):
    publish("153.1.0")
    return publish("153.2.0")


def test_mozilla_serves_when_apt_has_no_source(mozilla_site):
    assert ensure_source().version == "153.2.0"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("source/firefox-153.2.0esr.source.tar.xz", "damaged", "arrived with SHA-256"),
        ("SHA256SUMS", "", "does not list"),
        ("SHA256SUMS", None, "404"),
    ],
)
def test_an_unchecked_download_is_not_kept(empty, mozilla_site, name, content, cause):
    (mozilla_site / name).unlink()
    if content is not None:
        (mozilla_site / name).write_text(content)
    with pytest.raises(UserError, match=cause):
        ensure_source()
    assert not list(empty.cache.glob("downloads/firefox*"))


@pytest.fixture(params=["list", "sources"])
def debian_mirror(request, empty, tmp_path):
    """A mirror in a folder, named in the only apt sources that the real apt is shown."""
    if not packages.has_apt():
        pytest.skip("there is no apt: use Debian or Ubuntu")
    mirror, etc = tmp_path / "mirror", tmp_path / "etc"
    records = []
    for version in ("140.12.0", "153.2.0", "153.10.0", "166.0"):
        empty.write_firefox({"browser/config/version.txt": version})
        archive = empty.archive(mirror / f"firefox-esr_{version}esr.orig.tar.xz")
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        records.append(
            f"Package: firefox-esr\nBinary: firefox-esr\nVersion: {version}esr-1\nDirectory: .\n"
            f"Checksums-Sha256:\n {checksum} {archive.stat().st_size} {archive.name}\n"
            f" {'0' * 64} 5 firefox-esr_{version}esr.orig-l10n-de.tar.bz2\n"
        )
    (mirror / "Sources").write_text("\n".join(records))
    entry = {
        "list": f"# A comment\ndeb [trusted=yes] copy:{mirror} ./\n",
        "sources": f"Types: deb\nURIs: copy:{mirror}\nSuites: ./\nTrusted: yes\n",
    }
    (etc / f"sources.list.d/mirror.{request.param}").write_text(entry[request.param])
    return mirror


def test_debian_gives_its_newest_153_and_apt_stays_untouched(empty, debian_mirror, tmp_path):
    before = empty.snapshot(tmp_path / "etc")
    assert ensure_source().version == "153.10.0"
    assert empty.snapshot(tmp_path / "etc") == before


def test_a_mirror_that_is_ahead_beats_the_cache_and_mozilla(empty, debian_mirror, publish):
    publish("153.3.0")
    empty.archive(empty.cache / "downloads/firefox-153.3.0esr.source.tar.xz")
    assert ensure_source().version == "153.10.0"


def test_a_mirror_that_cannot_be_reached_is_named(box, debian_mirror, capsys):
    shutil.rmtree(debian_mirror)
    assert ensure_source().version == "153.2.0"
    assert "Could not look for a newer Firefox in apt's sources" in capsys.readouterr().err


def test_a_damaged_debian_archive_is_refused_and_then_fetched_again(empty, debian_mirror):
    archive = debian_mirror / "firefox-esr_153.10.0esr.orig.tar.xz"
    whole = archive.read_bytes()
    archive.write_bytes(whole[::-1])
    with pytest.raises(UserError, match=r"download of .* failed"):
        ensure_source()
    archive.write_bytes(whole)
    assert ensure_source().version == "153.10.0"
