"""A small project, a small Firefox with a stand-in for mach, and an empty cache."""

import functools
import hashlib
import http.server
import os
import subprocess
import sys
import tarfile
import threading
from pathlib import Path

import pytest

from specmonkey import paths

# Its "shell" prints its arguments, then the files that it was built from.
MACH = """\
#!/bin/sh
set -e
echo "$*" >> ../mach-runs
env > ../mach-env
mkdir -p "$MOZ_OBJDIR/dist/bin"
while [ -e "$MOZBUILD_STATE_PATH/hold" ]; do sleep 0.05; done
if grep -q broken js/src/Ion.cpp; then echo "Ion.cpp:1:1: error: broken"; seq 100; exit 1; fi
{
    echo '#!/bin/sh'
    echo 'printf "%s\\n" "$@"; cat <<END'
    cat js/src/Ion.cpp
    echo END
} > "$MOZ_OBJDIR/dist/bin/js"
chmod +x "$MOZ_OBJDIR/dist/bin/js"
"""

HOOK = """\
Hook into Ion.

diff --git a/js/src/Ion.cpp b/js/src/Ion.cpp
--- a/js/src/Ion.cpp
+++ b/js/src/Ion.cpp
@@ -3,6 +3,7 @@
 3
 4
 5
+hook
 6
 7
 8
"""


def write_files(folder, content):
    for name, text in content.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


class Sandbox:
    def __init__(self, folder):
        self.project = folder / "project"
        self.firefox = folder / "my firefox's source"
        self.cache = folder / "cache"
        self.tree = self.cache / "trees/patched"
        self.source = self.tree / "source"
        lines = "".join(f"{n}\n" for n in range(1, 41))
        write_files(
            self.firefox,
            {
                "mach": MACH,
                "browser/config/version.txt": "153.2.0\n",
                "js/src/Ion.cpp": lines,
                "js/src/Wasm.cpp": lines,
            },
        )
        (self.firefox / "mach").chmod(0o755)
        for path in self.firefox.rglob("*"):
            os.utime(path, (1e9, 1e9))
        self.write_project(
            {
                "moz.configure": "option\n",
                "js/src/jit/spectre/Policy.h": "policy\n",
                "jit-patches/series": "# In order\nhook.patch\n",
                "jit-patches/hook.patch": HOOK,
                "tools/mozconfigs/shell": "ac_add_options --enable-project=js\n",
                "tools/mozconfigs/debug": "ac_add_options --enable-debug\n",
            }
        )

    def write_project(self, content):
        write_files(self.project, content)

    def write_firefox(self, content):
        write_files(self.firefox, content)

    def archive(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(path, "w:xz", preset=0) as archive:
            archive.add(self.firefox, "firefox-153")
        return path

    def cache_download(self):
        return self.archive(self.cache / "downloads/firefox-esr_153.2.0esr.orig.tar.xz")

    @staticmethod
    def edit(path, old, new):
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new, 1))

    @staticmethod
    def snapshot(folder):
        return {
            path.relative_to(folder): (path.read_bytes(), path.stat().st_mtime_ns)
            for path in folder.rglob("*")
            if path.is_file()
        }

    def mach_runs(self):
        log = self.tree / "mach-runs"
        return len(log.read_text().splitlines()) if log.exists() else 0

    def start(self, *arguments, **options):
        """The real command, working on this project."""
        program = (
            "import pathlib, specmonkey.paths as paths;"
            f"paths._PACKAGE = pathlib.Path({str(paths._PACKAGE)!r});"
            "from specmonkey.cli import main; main()"
        )
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", program, *arguments], **pipes, **options)

    def run(self, *arguments, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=100)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """The sandbox with nothing cached, and no way to download."""
    sandbox = Sandbox(tmp_path)
    monkeypatch.setenv("SPECMONKEY_CACHE", str(sandbox.cache))
    monkeypatch.setattr(paths, "_PACKAGE", sandbox.project / "harness/specmonkey")
    monkeypatch.setenv("SPECMONKEY_RELEASES_URL", (tmp_path / "nowhere").as_uri())
    etc = tmp_path / "etc"
    (etc / "sources.list.d").mkdir(parents=True)
    (etc / "config").write_text(
        f'Dir::Etc "{etc}";\nAPT::Update::Post-Invoke {{ "touch {etc}/hook-ran"; }};\n'
    )
    monkeypatch.setenv("APT_CONFIG", str(etc / "config"))
    return sandbox


@pytest.fixture
def publish(empty, tmp_path, monkeypatch):
    """Puts the small Firefox, as some version, on a server that is laid out as Mozilla's."""
    site = tmp_path / "site"
    (site / "140.30.0esr").mkdir(parents=True)

    def publish(version):
        empty.write_firefox({"browser/config/version.txt": f"{version}\n"})
        folder = site / f"{version}esr"
        archive = empty.archive(folder / f"source/firefox-{version}esr.source.tar.xz")
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        sums = f"{'0' * 64}  other\n{checksum}  source/{archive.name}\n"
        (folder / "SHA256SUMS").write_text(sums)
        return folder

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SPECMONKEY_RELEASES_URL", f"http://127.0.0.1:{server.server_port}")
        yield publish
        server.shutdown()


@pytest.fixture
def box(empty):
    """The sandbox with the source archive in its cache."""
    empty.cache_download()
    return empty


@pytest.fixture
def checkout():
    return Path(__file__).parents[2]
