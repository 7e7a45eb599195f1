"""Makes Python import a worktree's code where an editable install names another checkout of the repository.

Muster puts this file on the PYTHONPATH of each command in a worktree. Python runs it at its start, once it has read
the environment's .pth files.
"""
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
REPOSITORY = os.environ.get("MUSTER_REPOSITORY")
WORKTREE = os.environ.get("MUSTER_WORKTREE")


def below(folder, path):
    """The rest of `path` if it is in `folder`, or else None."""
    start = os.path.normcase(os.path.join(folder, ""))
    return path[len(start):] if os.path.normcase(os.path.join(path, "")).startswith(start) else None


def twin_of(path):
    """The same path in this worktree, for one in the user's folder or in another worktree."""
    if not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    rest = below(REPOSITORY, real)
    if rest is None:
        number, _, rest = (below(os.path.dirname(WORKTREE), real) or "").partition(os.sep)
        if not number.isdigit():
            return path
    # An environment may be kept in the repository, and what is installed in it is not the project's code.
    homes = [os.path.realpath(home) for home in (sys.prefix, sys.exec_prefix, getattr(sys, "base_prefix", sys.prefix))]
    is_installed = any(below(home, real) is not None and below(home, REPOSITORY) is None for home in homes)
    if is_installed or "site-packages" in rest.split(os.sep):
        return path
    return os.path.normpath(os.path.join(WORKTREE, rest))


def move_finders():
    """The import hooks of setuptools, Hatch and PDM keep their paths in tables, on the hook or in its module."""
    for finder in sys.meta_path:
        module = getattr(finder, "__module__", "")
        if "editable" not in module:
            continue
        for owner in (finder, sys.modules.get(module)):
            for name, table in list(getattr(owner, "__dict__", {}).items()):
                if isinstance(table, dict) and not name.startswith("__"):
                    for key, value in table.items():
                        if isinstance(value, str):
                            table[key] = twin_of(value)
                        elif isinstance(value, list):
                            table[key] = [twin_of(path) if isinstance(path, str) else path for path in value]


class MetadataFinder:
    """`setup.py develop` keeps a package's version and entry points beside its code, where git ignores them."""

    def __init__(self, folders):
        self.folders = folders

    def find_spec(self, *_):
        return None

    def find_distributions(self, context=None):
        from importlib.metadata import DistributionFinder, MetadataPathFinder

        wanted = DistributionFinder.Context(name=getattr(context, "name", None), path=self.folders)
        return MetadataPathFinder.find_distributions(wanted) if getattr(context, "path", sys.path) is sys.path else ()


def move_search_path():
    twins = [twin_of(path) for path in sys.path]
    left = [path for path, twin in zip(sys.path, twins) if path != twin]
    sys.path[:] = twins
    if left and sys.version_info >= (3, 8):
        sys.meta_path.append(MetadataFinder(left))


def note_environment():
    """Tells Muster where this Python installs, so that it can mend an install that has come to name this worktree."""
    import site

    folders = getattr(site, "getsitepackages", list)() + ([site.USER_SITE] if site.ENABLE_USER_SITE else [])
    try:
        with open(os.path.join(HERE, "site-folders"), "a+b") as notes:
            notes.seek(0)
            known = notes.read().splitlines()
            notes.writelines(name + b"\n" for name in map(os.fsencode, folders) if name not in known)
    except OSError:
        pass


def run_next_sitecustomize():
    """Python runs only the first file of this name that it finds."""
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


sys.path[:] = [path for path in sys.path if os.path.abspath(path) != HERE]
if REPOSITORY and WORKTREE and sys.version_info >= (3,):
    move_search_path()
    move_finders()
    note_environment()
run_next_sitecustomize()
