import shutil
import subprocess


def compile_preload(source, folder):
    """Returns the value for LD_PRELOAD."""
    library = folder / f"{source.stem}.so"
    compiler = shutil.which("cc") or shutil.which("clang-19") or "clang"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, source], check=True)
    return str(library)
