from lamplighter.hosts.imports import compute_import_closure

SOURCES = {
    "__init__.py": "if TYPE_CHECKING: from . import annotations_only",
    "entry.py": "import numpy\nfrom .policy.nested import module\ndef act(): from . import local",
    "local.py": "try: from .optional import name\nexcept ImportError: pass",
    "optional.py": "import lamplighter.entry",
    "policy/__init__.py": "",
    "policy/nested/__init__.py": "",
    "policy/nested/module.py": "from ...core.game import Game",
    "core/__init__.py": "",
    "core/game.pyi": "from .enums import Phase",
    "core/enums.py": "",
    "policy/unused.py": "",
    "annotations_only.py": "",
}


def test_the_closure_follows_every_run_time_import(tmp_path):
    for name, source in SOURCES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    closure = compute_import_closure(["lamplighter.entry"], tmp_path)
    assert SOURCES.keys() - closure == {"core/game.pyi", "policy/unused.py", "annotations_only.py"}
