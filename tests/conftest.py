"""Fixtures for all tests: seeded properties, shared files, and a command runner."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from browser.hosting import BROWSERS, host
from conceptual_shadows.storage import cache_folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does

ROOT = Path(__file__).parent.parent
# Python and make are enough to pass the tests. CI has the rest, and skips nothing.
CAN_BROWSE = os.environ.get("CI") or (
    any(map(shutil.which, BROWSERS)) and (ROOT / "node_modules/axe-core").is_dir()
)


def pytest_configure(config):
    """One cache for all workers: downloads are reused, and no old result of a stage is.

    To keep that cache for another command, name a folder in SHADOWS_TEST_CACHE.
    """
    if hasattr(config, "workerinput"):  # a worker inherits the environment
        return
    if config.getoption("numprocesses"):  # idle threads would spin on the other workers' cores
        os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))
    if not (cache := os.environ.get("SHADOWS_TEST_CACHE")):
        cache = tempfile.mkdtemp(prefix="shadows-tests-")
        config.add_cleanup(lambda: shutil.rmtree(cache))
    for downloads in map(cache_folder, ("pipelines", "corpora")):
        downloads.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not (link := Path(cache, downloads.name)).exists():
            link.symlink_to(downloads, target_is_directory=True)
    os.environ["SHADOWS_CACHE"] = cache


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker builds the default site and tests it. The others take whole files, and come last
    to those with real models, whose stages that build has cached by then."""
    real = {item.path for item in items if item.get_closest_marker("real")}
    on_site = {item.path for item in items if item.path in real and uses_site(item)}
    items.sort(key=lambda item: (item.path not in on_site, item.path in real))
    for item in items:
        group = "site" if item.path in on_site else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
        if item.get_closest_marker("browser") and not CAN_BROWSE:
            item.add_marker(pytest.mark.skip(reason="needs chromium, and `npm install`"))


def uses_site(item):
    return not {"site", "open_page"}.isdisjoint(item.fixturenames)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside data in ../shared, which is not part of the repository")
    return folder


@pytest.fixture(scope="session")
def real_run():
    """Stages on the default settings: `real_run.get(layout.stages.study)`."""
    from conceptual_shadows.pipeline.settings import Settings
    from conceptual_shadows.pipeline.stages import Run

    return Run(Settings())


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The one build of the default site: its `.folder`, and its `.url`, ending in /project/.

    To test a site that is already built, name its folder in SHADOWS_TEST_SITE.
    """
    ready = os.environ.get("SHADOWS_TEST_SITE")
    project = tmp_path_factory.mktemp("project")
    with host(Path(ready) if ready else project / "site") as hosted:
        if not ready:
            hosted.build(project)
        yield hosted


@pytest.fixture
def shadows(tmp_path):
    """Runs the command in a fresh process, in an empty folder."""

    def run(*arguments, ok=True, cwd=tmp_path, **options):
        command = [Path(sys.executable).with_name("shadows"), *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def make_pipeline(tmp_path_factory):
    """Saves an untrained spaCy pipeline whose head has random weights of this size."""
    import spacy

    def make(labels, language="en", factory="tagger", size=2.0, bias=0.0):
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank(language)
        encoder = {
            "@architectures": "spacy.HashEmbedCNN.v2",
            **{"width": 12, "depth": 1, "embed_size": 200, "window_size": 1, "maxout_pieces": 2},
            **{"subword_features": True, "pretrained_vectors": None},
        }
        pipe = nlp.add_pipe(factory, config={"model": {"tok2vec": encoder}})
        for label in labels:
            pipe.add_label(label)
        doc = nlp.make_doc("a b")
        pipe.initialize(lambda: [spacy.training.Example(doc, doc)], nlp=nlp)
        layer, rng = pipe.model.get_ref("softmax"), np.random.default_rng(0)
        layer.set_param("W", rng.normal(0, size, layer.get_param("W").shape).astype("f"))
        layer.get_param("b")[0] = bias
        folder = tmp_path_factory.mktemp("pipeline")
        nlp.to_disk(folder)
        return folder

    return make
