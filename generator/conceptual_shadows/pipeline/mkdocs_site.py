"""A project's `site/`, which we, MkDocs, Zensical and the user all write to.

Whoever built it, the next build leaves nothing of an older report there. What a builder provably
wrote is replaced, what may be either is set aside, and the user's files stay.
"""

import os
import re
from contextvars import ContextVar
from importlib import metadata
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.owned import copy_files, list_files, taken, write_manifest
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.progress import step
from conceptual_shadows.storage import content_hash, digest, remove

# True while we run MkDocs ourselves: the report is fresh, so the hook has nothing to do.
building = ContextVar("building", default=False)

# The places in which a site builder puts a report's data.
REPORT_DATA = re.compile(
    r"report/(data/.*|results\.json|(.*/)?index\.(html|md))|index\.(html|md)"
    r"|search\.js(on)?|search/search_index\.js(on)?|llms-full\.txt"
)
ZENSICAL_MARK = b'<meta name="generator" content="zensical'
ZENSICAL_FILES = re.compile(
    r"search\.js(on)?|sitemap\.xml|objects\.inv|assets/(images/favicon\.png|javascripts/LICENSE)"
    r"|assets/(javascripts|stylesheets)/.*\.[0-9a-f]{8}\.min\.(js|css)"
)


def build_site(project: Project) -> None:
    """Build `site/`, unless it already shows these pages."""
    site, theme = project.site, metadata.version("mkdocs-material")
    address = os.environ.get("SITE_URL", "")  # which mkdocs.yml reads
    stamp = digest(content_hash(project.docs), content_hash(project.config_file), theme, address)
    return_users_files(project)
    if site.is_current(stamp) and not any(map(REPORT_DATA.fullmatch, site.foreign_files())):
        return
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")  # we pin MkDocs 1, so it does not apply
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    from conceptual_shadows.pipeline.conversions import reuse_conversions

    draft = site.draft()
    token = building.set(True)
    try:
        with step("Building the site"):
            config = load_config(str(project.config_file), site_dir=str(draft))
            reuse_conversions(config)
            build(config)
    except MkDocsException as error:
        raise ShadowsError(f"{project.config_file}: MkDocs stopped: {error}") from error
    finally:
        building.reset(token)
    write_manifest(draft, list_files(draft), stamp)
    _carry(project, _sort_out(project), site.path, draft)
    for folder in site.path.glob(".*/**/"):  # a .git needs its empty folders
        if not os.path.lexists(draft / folder.relative_to(site.path)):
            (draft / folder.relative_to(site.path)).mkdir(parents=True)
    site.replace(draft)


def clear_for_mkdocs(project: Project) -> None:
    """Empty `site/` ahead of MkDocs, which deletes users' files, or with `--dirty` keeps ours."""
    from mkdocs.utils import clean_directory

    return_users_files(project)
    theirs = [name for name in _sort_out(project) if not name.startswith(".")]
    copy_files(theirs, project.site.path, _waiting_room(project))
    clean_directory(str(project.site.path))


def record_mkdocs_build(project: Project) -> None:
    site = project.site.path
    if site.is_dir():
        write_manifest(site, (name for name in list_files(site) if not name.startswith(".")), None)
    return_users_files(project)


def return_users_files(project: Project) -> None:
    room = _waiting_room(project)
    _carry(project, list_files(room), room, project.site.path)
    remove(room)


def record_zensical_build(project: Project) -> None:
    """Zensical runs no hook. So list what it wrote, while `docs/` is still what it built from."""
    site = project.site
    if not _is_by_zensical(site.path / "index.html"):
        return
    edited = site.edited_files()
    ours = set(taken(site.manifest()["files"], site.path)) - set(edited)
    for name in [*site.foreign_files(), *edited]:
        file, source = site.path / name, project.docs / name
        if name.endswith(".html") and _is_by_zensical(file):
            sources = [source.with_suffix(".md"), Path(f"{source.parent}.md")]
            is_built = name == "404.html" or any(page.is_file() for page in sources)
        else:
            is_built = bool(ZENSICAL_FILES.fullmatch(name)) or _are_equal(file, source)
        if is_built:
            ours.add(name)
    # It empties the folder first. So a file as old as its own came from `docs/`, and has left it.
    changed = {name: (site.path / name).lstat().st_ctime_ns for name in list_files(site.path)}
    finished = max((changed[name] for name in ours), default=0)
    stale = [n for n in changed if n not in ours and n[0] != "." and changed[n] <= finished]
    write_manifest(site.path, ours, None, doubtful=stale)


def clear_zensical_cache(project: Project) -> None:
    """It holds the text of the pages that it last built."""
    for file in project.root.glob(".cache/*"):
        if file.name.isdigit() and file.is_file() and file.read_bytes().startswith(b'{"data":'):
            file.unlink()


def _sort_out(project: Project) -> list[str]:
    """The user's files in the site. Those that could hold an older report's data are set aside."""
    site, foreign = project.site, project.site.foreign_files()
    doubtful = set(site.manifest().get("doubtful", ()))
    unsure = {name for name in foreign if name in doubtful or REPORT_DATA.fullmatch(name)}
    names = [*site.edited_files(), *sorted(unsure)]
    project.set_aside(site.path, names, "edited, or left by another build")
    return [name for name in foreign if name not in unsure]


def _carry(project: Project, names: list[str], source: Path, target: Path) -> None:
    displaced = set(taken(names, target))
    copy_files((name for name in names if name not in displaced), source, target)
    lost = sorted(name for name in displaced if not _are_equal(source / name, target / name))
    project.set_aside(source, lost, "the site has a file of that name")


def _waiting_room(project: Project) -> Path:
    return project.state / project.site.path.name


def _is_by_zensical(page: Path) -> bool:
    return page.is_file() and ZENSICAL_MARK in page.read_bytes()


def _are_equal(first: Path, second: Path) -> bool:
    return first.is_file() and second.is_file() and content_hash(first) == content_hash(second)
