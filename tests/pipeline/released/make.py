"""Stores what a release writes. Run with that release's Python, and `tests/` of its commit on
PYTHONPATH: `python make.py 0.1.0.tar.gz`. It prints the score that the test expects.
"""

import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import conceptual_shadows as cs
from made_up import planted, write_vectors

archive = Path(sys.argv[1]).absolute()
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    project, rng = Path("project"), random.Random(0)
    project.mkdir()
    embeddings = planted(words=["great", "awful", *(f"w{n}" for n in range(20))])
    write_vectors(project / "my.vec", embeddings)
    rows = [
        f"w{rng.randrange(20)} {word} w{rng.randrange(20)} w{rng.randrange(20)},{score}\n"
        for score, word in [(1, "great"), (0, "awful")] * 100
    ]
    (project / "reviews.csv").write_text("text,score\n" + "".join(rows))
    (project / "lab.toml").write_text('seed = 3\n[cnn]\ndata = "reviews.csv"\nkernels = 8\n')
    options = "-c project/lab.toml --embeddings project/my.vec --only layout,cnn --out project"
    subprocess.run(
        [Path(sys.executable).with_name("shadows"), "build", *options.split()], check=True
    )
    for name in ("results.json", "data/layout.json", "data/cnn/model.npz"):
        shutil.copy(project / "docs/report" / name, ".")
    print(cs.load_cnn("model.npz", cs.load_embeddings("project/my.vec")).score("w1 great w2"))
    for name in ("site", "__pycache__"):
        shutil.rmtree(project / name, ignore_errors=True)
    (project / ".shadows/lock").unlink(missing_ok=True)
    with tarfile.open(archive, "w:gz") as tar:
        for name in sorted(Path().iterdir()):
            tar.add(
                name,
                filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False),
            )
