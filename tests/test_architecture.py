import ast
import graphlib
import re
import shutil
from pathlib import Path

from support import ROOT, run_python

import frayed

PACKAGE = Path(frayed.__file__).parent
PAGE = (ROOT / "docs" / "architecture.md").read_text()
LAYERS = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", PAGE, re.MULTILINE)
BACKWARD = set(re.findall(r"^\| `([\w/]+)\.py` \| `([\w/]+)\.py` \|", PAGE, re.MULTILINE))
MODULES = {path.relative_to(PACKAGE).as_posix()[:-3]: path for path in PACKAGE.glob("**/*.py")}


def imported(path):
    """Every name that a file imports, also inside a function or by naming it in a text."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.Constant) and re.fullmatch(r"frayed[\w.]+", str(node.value)):
            yield node.value.split(".")


def modules_used_by(module):
    names = (name[1:] for name in imported(MODULES[module]) if name[0] == "frayed")
    used = {"/".join(name[:end]) for name in names for end in (None, -1)} & set(MODULES)
    return {other for other in used - {module} if (module, other) not in BACKWARD}


def test_imports_point_one_way_but_where_the_page_says_otherwise():
    for module in (name for name in MODULES if not name.startswith("__")):
        for other in modules_used_by(module):
            layers = [LAYERS.index(name.partition("/")[0]) for name in (other, module)]
            assert layers == sorted(layers), f"{module} imports {other}"


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: modules_used_by(module) for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_only_the_compiler_knows_numba():
    users = {name for name, path in MODULES.items() if any(n[0] == "numba" for n in imported(path))}
    assert users == {"core/compiler", "core/intrinsics", "core/kernel_cache", "core/python_api"}


def test_oracles_do_not_import_frayed():
    for path in (ROOT / "tests" / "oracles").glob("*.py"):
        assert "frayed" not in {name[0] for name in imported(path)}


def test_a_cached_kernel_sees_an_edit_to_its_callee(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "frayed")
    start = "from frayed.core.compiler import helper, kernel\n"
    (package / "exact" / "caller.py").write_text(
        f"{start}from frayed.core import callee\n@kernel\ndef call(): return callee.value()\n"
    )
    code = "from frayed.exact.caller import call; print(call())"
    for value in (1, 22):
        (package / "core" / "callee.py").write_text(f"{start}@helper\ndef value(): return {value}")
        run = run_python("-c", code, cwd=tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path)})
        assert int(run.stdout) == value
    assert len(list(tmp_path.glob("**/*.nbi"))) == 2


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    code = "import frayed; print(frayed.synthetic.shuffled([[1, 2], [3]]).lengths)"
    run = run_python("-c", code, env={"NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache")})
    assert run.stdout.strip() == b"[2 1]"


def test_help_needs_no_extra():
    absent = dict.fromkeys(["matplotlib", "pandas", "pyspark", "scipy", "sklearn"])
    code = f"import sys; sys.modules.update({absent}); import frayed; help(frayed)"
    assert b"summarize(" in run_python("-c", code).stdout
